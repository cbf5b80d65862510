package io.kamaji.controller.etcd;

import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.OperatorSecrets;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.etcd.EtcdDriver;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.certificates.Authority;
import io.kamaji.model.condition.Blocked;
import io.kamaji.pki.Profile;
import io.kamaji.runtime.PeriodicTask;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Issues and renews the certificates of the chart's etcd, and turns its auth on. */
@Singleton
public final class BundledEtcd {
  static final String COMPONENT = "etcd";
  private static final Logger LOG = Logger.getLogger(BundledEtcd.class);

  private final OperatorSecrets secrets;
  private final AdoptedEtcd adopted;
  private final EtcdHistory history;
  private final Settings settings;
  private final Leadership leadership;
  private final Caches caches;
  private boolean warnedOfSize;

  BundledEtcd(
      OperatorSecrets secrets,
      AdoptedEtcd adopted,
      EtcdHistory history,
      Settings settings,
      Leadership leadership,
      Caches caches) {
    this.secrets = secrets;
    this.adopted = adopted;
    this.history = history;
    this.settings = settings;
    this.leadership = leadership;
    this.caches = caches;
  }

  public void start() {
    settings.bundledEtcd().ifPresent(this::watch);
  }

  private void watch(Settings.BundledEtcd etcd) {
    PeriodicTask task =
        new PeriodicTask("bundled etcd", Duration.ofMinutes(1), () -> converge(etcd));
    leadership.onAcquired(task::nudge);
    caches.secrets.onChange(
        change -> {
          if (COMPONENT.equals(change.object().getMetadata().getLabels().get(Labels.COMPONENT))) {
            task.nudge();
          }
        });
  }

  private void converge(Settings.BundledEtcd etcd) {
    if (!leadership.isHeld()) {
      return;
    }
    EtcdProfiles profiles = new EtcdProfiles(etcd, settings.namespace());
    etcd.kept()
        .ifPresentOrElse(
            names -> adopted.renew(names, profiles), () -> issue(etcd, atOriginalSize(profiles)));
  }

  /**
   * Keeps the number of members that the first certificates named. Members that are added later
   * would elect a leader among themselves, as a second, empty cluster. A chart that is rendered
   * offline cannot refuse them, so they get no name in a certificate, without which neither a peer
   * nor a tenant talks to them.
   */
  private EtcdProfiles atOriginalSize(EtcdProfiles asked) {
    String name = asked.etcd().name();
    int size =
        Stream.of(name + "-server-certs", name + "-peer-certs")
            .flatMap(secret -> AdoptedEtcd.Slot.tls(secret).readFrom(secrets.read(secret)).stream())
            .map(leaf -> asked.membersAmong(AdoptedEtcd.hostsOf(leaf)))
            .filter(members -> members > 0)
            .findFirst()
            .orElse(asked.etcd().replicas());
    if (size != asked.etcd().replicas() && !warnedOfSize) {
      warnedOfSize = true;
      LOG.warnf(
          "etcd %1$s cannot be resized, and new members get no certificate: set"
              + " kamaji-etcd.replicas back to %2$d. If its volumes are gone, or you have changed"
              + " its members with etcdctl, see docs/runbooks/etcd-resized.md instead.",
          name, size);
    }
    return asked.withMembers(size);
  }

  private void issue(Settings.BundledEtcd etcd, EtcdProfiles profiles) {
    String name = etcd.name();
    // A chart that is rendered offline cannot see that Kamaji's etcd is here. A second CA would
    // reach every tenant through the DataStore, and cut it off from that etcd.
    if (!secrets.exists(name + "-ca") && secrets.exists(name + "-certs")) {
      throw new Blocked(
          "KeyMissing",
          "Secret %s-certs holds the CA of an etcd from Kamaji's chart. Take it over with helm upgrade, or delete that Secret if that etcd and its volumes are gone."
              .formatted(name));
    }
    // The peer port has no users or roles, so it must not trust the CA that signs for tenants.
    Authority ca =
        authority(
            name + "-ca", name + "-server-certs", () -> history.evidenceOfEarlierCa(profiles));
    Authority peerCa = authority(name + "-peer-ca", name + "-peer-certs", Optional::empty);
    leaf(name + "-server-certs", profiles.server(), ca);
    leaf(name + "-peer-certs", profiles.peer(), peerCa);
    Authority root = Authority.of(leaf(name + "-client-certs", profiles.root(), ca), "tls");

    List<HostPort> endpoints =
        profiles.members().stream().map(member -> new HostPort(member, etcd.clientPort())).toList();
    try (EtcdDriver driver =
        new EtcdDriver(
            StoreAccess.etcd(
                endpoints,
                ca.bundle(),
                ca.signer(),
                new StoreAccess.Client(root.signer(), root.bundle())))) {
      driver.enableAuth();
    }
  }

  private Authority authority(
      String name, String signed, Supplier<Optional<String>> otherEvidence) {
    return Authority.of(
        secrets.ensure(
            name,
            COMPONENT,
            (stored, rotate) -> {
              if (!stored.has("tls.key") && !rotate) {
                Optional<String> evidence =
                    secrets.exists(signed)
                        ? Optional.of("Secret " + signed + " exists")
                        : otherEvidence.get();
                if (evidence.isPresent()) {
                  throw new Blocked(
                      "KeyMissing",
                      "Secret %s is missing, but this etcd has had a CA (%s), and a new one would cut its clients off. Restore the Secret. If it is lost, create it empty with the annotation %s=\"\", then restart the members."
                          .formatted(name, evidence.get(), Annotations.ROTATE));
                }
              }
              return secrets.withAuthority(stored, "tls", name);
            }),
        "tls");
  }

  private SecretData leaf(String name, Profile profile, Authority ca) {
    SecretContent certificate = secrets.leaves().certificate("tls", profile, ca.signer());
    return secrets.ensure(
        name,
        COMPONENT,
        (stored, rotate) -> certificate.next(stored, rotate).with("ca.crt", ca.bundle()));
  }
}
