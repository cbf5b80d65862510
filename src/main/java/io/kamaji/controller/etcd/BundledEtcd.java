package io.kamaji.controller.etcd;

import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.OperatorSecrets;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.certificates.Authority;
import io.kamaji.model.condition.Blocked;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Profile;
import io.kamaji.runtime.PeriodicTask;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Issues and renews the certificates of the chart's etcd, and has its members kept in order. */
@Singleton
public final class BundledEtcd {
  static final String COMPONENT = "etcd";
  private static final Duration AT_REST = Duration.ofSeconds(15);
  private static final Duration WHILE_CHANGING = Duration.ofSeconds(2);

  private final OperatorSecrets secrets;
  private final AdoptedEtcd adopted;
  private final EtcdHistory history;
  private final EtcdFormation formation;
  private final EtcdMembership membership;
  private final Settings settings;
  private final Leadership leadership;
  private final Caches caches;

  BundledEtcd(
      OperatorSecrets secrets,
      AdoptedEtcd adopted,
      EtcdHistory history,
      EtcdFormation formation,
      EtcdMembership membership,
      Settings settings,
      Leadership leadership,
      Caches caches) {
    this.secrets = secrets;
    this.adopted = adopted;
    this.history = history;
    this.formation = formation;
    this.membership = membership;
    this.settings = settings;
    this.leadership = leadership;
    this.caches = caches;
  }

  public void start() {
    settings.bundledEtcd().ifPresent(this::watch);
  }

  private void watch(Settings.BundledEtcd etcd) {
    PeriodicTask task =
        PeriodicTask.paced("bundled etcd", () -> converge(etcd) ? AT_REST : WHILE_CHANGING);
    leadership.onAcquired(task::nudge);
    caches.secrets.onChange(
        change -> {
          if (COMPONENT.equals(change.object().getMetadata().getLabels().get(Labels.COMPONENT))) {
            task.nudge();
          }
        });
  }

  /** Returns whether nothing is left to do. */
  private boolean converge(Settings.BundledEtcd etcd) {
    if (!leadership.isHeld()) {
      return true;
    }
    EtcdProfiles profiles = new EtcdProfiles(etcd, settings.namespace());
    if (etcd.kept().isPresent()) {
      adopted.renew(etcd.kept().get(), profiles);
      return true;
    }
    String name = etcd.name();
    // A chart that is rendered offline cannot see that Kamaji's etcd is here. A second CA would
    // reach every tenant through the DataStore, and cut it off from that etcd.
    if (!secrets.exists(name + "-ca") && secrets.exists(name + "-certs")) {
      throw new Blocked(
          "KeyMissing",
          "Secret %s-certs holds the CA of an etcd from Kamaji's chart. Take it over with helm upgrade, or delete that Secret if that etcd and its volumes are gone."
              .formatted(name));
    }
    // This comes before the certificates, without which no member starts.
    boolean forming =
        formation.ensure(
            profiles,
            () -> !secrets.exists(name + "-ca") && history.evidenceOfEarlierCa(profiles).isEmpty());
    return membership.converge(profiles, issue(profiles), forming);
  }

  private EtcdMembership.Logins issue(EtcdProfiles profiles) {
    String name = profiles.etcd().name();
    // The peer port has no users or roles, so it must not trust the CA that signs for tenants.
    Authority ca =
        authority(
            name + "-ca", name + "-server-certs", () -> history.evidenceOfEarlierCa(profiles));
    Authority peerCa = authority(name + "-peer-ca", name + "-peer-certs", Optional::empty);
    leaf(name + "-server-certs", profiles.server(), ca);
    leaf(name + "-peer-certs", profiles.peer(), peerCa);
    Authority root = Authority.of(leaf(name + "-client-certs", profiles.root(), ca), "tls");

    List<HostPort> endpoints = profiles.pods().stream().map(profiles::endpoint).toList();
    Function<StoreAccess.Client, StoreAccess> login =
        client -> StoreAccess.etcd(endpoints, ca.bundle(), ca.signer(), client);
    return new EtcdMembership.Logins(
        login.apply(new StoreAccess.Client(root.signer(), root.bundle())),
        () -> {
          Credential admitted =
              secrets.leaves().issuer().leaf(profiles.rootWhileForming(), ca.signer());
          return login.apply(new StoreAccess.Client(admitted, admitted.certificatePem()));
        });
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
