package io.kamaji.cli.manager;

import io.kamaji.config.ProviderSettings;
import io.kamaji.config.Settings;
import io.kamaji.model.condition.Text;
import io.kamaji.model.network.ManagementRanges;
import io.kamaji.model.workload.Kine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags of {@code kamaji manager}: Kamaji's, and a few of our own. */
@Command(
    name = "manager",
    description =
        "Runs the controllers and the admission webhook, against KUBECONFIG or the pod's own"
            + " cluster.",
    sortOptions = false,
    abbreviateSynopsis = true)
public final class ManagerCommand implements Runnable {

  private static final List<String> NEVER_EMPTY =
      List.of("--kine-image", "--migrate-image", "--tmp-directory", "--serviceaccount-name");

  @Spec CommandSpec spec;

  @Mixin ProcessOptions process;

  @Option(
      names = "--datastore",
      defaultValue = "",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "NAME",
      description = "The DataStore of tenants that name none.")
  String dataStore;

  @Option(
      names = "--install-crds",
      arity = "0..1",
      defaultValue = "true",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Apply this build's CRDs at start when the cluster's differ.")
  boolean installCrds;

  @Option(
      names = "--max-concurrent-tcp-reconciles",
      defaultValue = "8",
      paramLabel = "N",
      description = "Passes that run at once.")
  int workers;

  @Option(
      names = "--max-concurrent-rollouts",
      defaultValue = "5",
      paramLabel = "N",
      description =
          "Tenants that restart at once for renewals and other changes outside their spec.")
  int rollouts;

  @Option(
      names = "--controller-reconcile-timeout",
      defaultValue = "30s",
      paramLabel = "DURATION",
      description = "A pass starts no further step after this long.")
  Duration passTimeout;

  @Option(
      names = "--cache-resync-period",
      defaultValue = "10h",
      paramLabel = "DURATION",
      description = "Longest time between two passes over a tenant.")
  Duration resyncPeriod;

  @Option(
      names = "--certificate-expiration-deadline",
      defaultValue = "24h",
      paramLabel = "DURATION",
      description = "Renew a tenant's certificates this long before they expire.")
  Duration expiryDeadline;

  @Option(
      names = "--usage-scan-interval",
      defaultValue = "5m",
      paramLabel = "DURATION",
      description = "Count each tenant's keys this often; with a quota, five times as often.")
  Duration usageScanInterval;

  @Option(
      names = "--management-cidrs",
      defaultValue = "",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "CIDR,...",
      description = "Ranges that tenants are kept out of, besides those of Nodes and ServiceCIDRs.")
  String managementCidrs;

  @Option(
      names = "--webhook-service-name",
      defaultValue = "kamaji-webhook-service",
      paramLabel = "NAME",
      description = "The Service that the webhook's certificate names.")
  String webhookService;

  @Option(
      names = "--webhook-secret-name",
      defaultValue = "kamaji-webhook-certificate",
      paramLabel = "NAME",
      description = "The Secret in which the operator keeps that certificate.")
  String webhookSecret;

  @Option(
      names = "--cluster-api",
      arity = "0..1",
      defaultValue = "true",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Reconcile KamajiControlPlanes too.")
  boolean clusterApi;

  @Mixin ProviderOptions provider;

  @Mixin EtcdOptions etcd;

  @Mixin SharedAddressOptions sharedAddress;

  @Option(
      names = "--host-network",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "The operator is in its node's network, so tenants may call it at any address.")
  boolean hostNetwork;

  @Option(
      names = "--openshift",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "Tenants' pods take their user and group from their namespace's ranges.")
  boolean openShift;

  @Option(
      names = "--kine-image",
      defaultValue = Kine.DEFAULT_IMAGE,
      paramLabel = "IMAGE",
      description = "kine for tenants on SQL or NATS that run none yet.")
  String kineImage;

  @Option(
      names = "--image",
      defaultValue = "",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "IMAGE",
      description = "The operator's own image, with which it makes a tenant's watchers list again.")
  String image;

  @Option(
      names = "--waker",
      defaultValue = "",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "NAME",
      description =
          "The wakers' Deployment, in the operator's namespace. Without it no tenant falls asleep.")
  String waker;

  @Option(
      names = "--migrate-image",
      paramLabel = "IMAGE",
      description = "Accepted and unused: migrations run in the operator.")
  String migrateImage;

  @Option(
      names = "--tmp-directory",
      defaultValue = "/tmp/kamaji",
      paramLabel = "FOLDER",
      description = "Holds encrypted archives while they are checked or handed over.")
  String tmpDirectory;

  @Option(
      names = "--serviceaccount-name",
      paramLabel = "NAME",
      description = "Accepted and unused.")
  String serviceAccount;

  @Option(
      names = "--pprof-bind-address",
      paramLabel = "ADDRESS",
      description = "Accepted and unused: there is no Go profiler.")
  String pprofAddress;

  @Option(
      names = "--disable-telemetry",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "Accepted and unused: nothing is ever sent.")
  boolean disableTelemetry;

  @Override
  public void run() {
    Settings settings = settings();

    System.setProperty(
        "quarkus.operator-sdk.concurrent-reconciliation-threads", String.valueOf(workers));
    process.launch(settings, Manager.class);
  }

  Settings settings() {
    process.requireValues(NEVER_EMPTY);
    process.require(workers > 0, "--max-concurrent-tcp-reconciles must be at least 1");
    process.require(rollouts > 0, "--max-concurrent-rollouts must be at least 1");
    process.require(!passTimeout.isZero(), "--controller-reconcile-timeout must be above zero");
    process.require(
        usageScanInterval.toSeconds() >= 1, "--usage-scan-interval must be at least 1s");
    process.require(!resyncPeriod.isZero(), "--cache-resync-period must be above zero");
    process.require(
        expiryDeadline.toHours() >= 24 && expiryDeadline.toDays() < 364,
        "--certificate-expiration-deadline must be at least 24h, and less than the 364 days after"
            + " which a new certificate would be due at once");
    List<String> ranges = FlagValues.items(managementCidrs);
    for (String range : ranges) {
      process.require(
          ManagementRanges.isCidr(range), "--management-cidrs: '" + range + "' is not a CIDR");
    }
    ProviderSettings providerSettings =
        provider.settings(spec.commandLine(), /* alone= */ false, Optional.empty());
    return new Settings(
        process.namespace,
        Text.given(dataStore),
        kineImage,
        Text.given(image),
        Text.given(waker),
        sharedAddress.defaults(process),
        process.leaderElection,
        installCrds,
        passTimeout,
        resyncPeriod,
        expiryDeadline,
        usageScanInterval,
        rollouts,
        ranges,
        Path.of(tmpDirectory),
        process.webhook(webhookService, webhookSecret),
        new Settings.Platform(hostNetwork, openShift),
        etcd.settings(spec.commandLine()),
        clusterApi ? Optional.of(providerSettings) : Optional.empty());
  }
}
