package io.kamaji.cli.manager;

import io.kamaji.config.Settings;
import io.kamaji.config.SharedAddressDefaults;
import io.kamaji.model.condition.Text;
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

/** The flags of {@code kamaji provider}, which clusterctl installs. */
@Command(
    name = "provider",
    description =
        "Reconciles only the KamajiControlPlanes, beside a manager or with none in this cluster.",
    sortOptions = false,
    abbreviateSynopsis = true)
public final class ProviderCommand implements Runnable {
  @Spec CommandSpec spec;

  @Option(
      names = "--namespace",
      defaultValue = "",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "NAME",
      description = "Reconcile only the control planes of this namespace.")
  String watched;

  @Mixin ProviderOptions provider;

  @Option(
      names = "--webhook-service-name",
      defaultValue = "kamaji-provider-webhook-service",
      paramLabel = "NAME",
      description = "The Service that the webhook's certificate names.")
  String webhookService;

  @Option(
      names = "--webhook-secret-name",
      defaultValue = "kamaji-provider-webhook-certificate",
      paramLabel = "NAME",
      description = "The Secret in which the provider keeps that certificate.")
  String webhookSecret;

  @Mixin ProcessOptions process;

  @Override
  public void run() {
    process.launch(settings(), Provider.class);
  }

  Settings settings() {
    process.requireValues(List.of());
    // The durations, the rollouts and the DataStore only matter for reconciling tenants, which this
    // process does not do.
    return new Settings(
        process.namespace,
        Optional.empty(),
        Kine.DEFAULT_IMAGE,
        /* image= */ Optional.empty(),
        /* waker= */ Optional.empty(),
        SharedAddressDefaults.NO_GATEWAY,
        process.leaderElection,
        /* installCrds= */ false,
        Duration.ZERO,
        Duration.ZERO,
        Duration.ZERO,
        Duration.ZERO,
        /* concurrentRollouts= */ 0,
        /* managementCidrs= */ List.of(),
        Path.of(""),
        process.webhook(webhookService, webhookSecret),
        new Settings.Platform(/* hostNetwork= */ false, /* openShift= */ false),
        Optional.empty(),
        Optional.of(provider.settings(spec.commandLine(), true, Text.given(watched))));
  }
}
