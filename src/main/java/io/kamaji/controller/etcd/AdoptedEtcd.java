package io.kamaji.controller.etcd;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Annotations;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.OperatorSecrets;
import io.kamaji.model.condition.Blocked;
import io.kamaji.pki.Credential;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Renewal;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateParsingException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Renews the certificates of an etcd that Kamaji's chart installed, in the Secrets that its members
 * mount. Its CA is only read: the members load it when they start, and every tenant's pod has a
 * copy.
 */
@Singleton
final class AdoptedEtcd {
  private static final Logger LOG = Logger.getLogger(AdoptedEtcd.class);

  /**
   * Well below the 90 days of cert-manager's leaves, so that a takeover rarely has to renew one.
   */
  private static final Duration LEAF_DEADLINE = Duration.ofDays(30);

  private static final Duration AUTHORITY_WARNING = Duration.ofDays(365);
  private static final Duration REMINDER = Duration.ofDays(1);

  /** Where a certificate and its key are stored. */
  record Slot(String secret, String certificate, String key) {
    static Slot tls(String secret) {
      return new Slot(secret, "tls.crt", "tls.key");
    }

    Optional<Credential> readFrom(SecretData data) {
      try {
        return Optional.of(Credential.parse(data.text(certificate), data.text(key)));
      } catch (InvalidPemException e) {
        return Optional.empty();
      }
    }
  }

  private record Leaf(Slot slot, Profile profile) {}

  /**
   * The CA that Kamaji's chart made.
   *
   * @param chain what follows a leaf, for those that trust only the root above an intermediate CA
   * @param trusted what the members are told to trust
   */
  private record Signer(Credential credential, String chain, String trusted) {}

  private final OperatorSecrets secrets;
  private final KubernetesClient client;
  private final Map<String, Instant> warned = new HashMap<>();

  AdoptedEtcd(OperatorSecrets secrets, KubernetesClient client) {
    this.secrets = secrets;
    this.client = client;
  }

  void renew(Settings.KeptSecrets names, EtcdProfiles profiles) {
    Issuer issuer = secrets.leaves().issuer();
    boolean shared = names.layout() == Settings.KeptSecrets.Layout.SELF_SIGNED;
    Signer ca =
        signer(shared ? new Slot(names.ca(), "ca.crt", "ca.key") : Slot.tls(names.ca()), issuer);
    Slot server =
        shared
            ? new Slot(names.server(), "server.pem", "server-key.pem")
            : Slot.tls(names.server());
    Slot peer =
        shared ? new Slot(names.peer(), "peer.pem", "peer-key.pem") : Slot.tls(names.peer());
    // Leaves that share a Secret are written together, so that its rotation reaches them all.
    Stream.of(
            new Leaf(server, profiles.server()),
            new Leaf(peer, profiles.peer()),
            new Leaf(Slot.tls(names.client()), profiles.root()))
        .collect(
            Collectors.groupingBy(
                leaf -> leaf.slot().secret(), LinkedHashMap::new, Collectors.toList()))
        .forEach((secret, leaves) -> converge(secret, leaves, ca, issuer));
  }

  private Signer signer(Slot slot, Issuer issuer) {
    SecretData data = secrets.read(slot.secret());
    Credential ca = slot.readFrom(data).orElse(null);
    if (ca == null) {
      throw new Blocked(
          "KeyMissing",
          "Secret %s has no CA in %s and %s, and the running members trust no other. Restore it."
              .formatted(slot.secret(), slot.certificate(), slot.key()));
    }
    if (!new Renewal(issuer.now(), AUTHORITY_WARNING).isCurrent(ca)) {
      warn(
          "etcd's CA in Secret %s expires at %s. Extend it as docs/tasks/maintain-kept-etcd.md says."
              .formatted(slot.secret(), ca.expiry()),
          issuer.now());
    }
    String own = data.text(slot.certificate());
    return new Signer(
        ca, isSignedBy(ca, ca) ? "" : own, data.has("ca.crt") ? data.text("ca.crt") : own);
  }

  private void converge(String secret, List<Leaf> leaves, Signer ca, Issuer issuer) {
    if (secrets.find(secret).filter(this::isRenewedByCertManager).isPresent()) {
      return;
    }
    secrets.ensure(
        secret,
        BundledEtcd.COMPONENT,
        (stored, rotate) -> {
          SecretData data = stored;
          for (Leaf leaf : leaves) {
            data = next(data, rotate, leaf, ca, issuer);
          }
          return data;
        });
  }

  private SecretData next(SecretData stored, boolean rotate, Leaf leaf, Signer ca, Issuer issuer) {
    Slot slot = leaf.slot();
    Optional<Credential> old = slot.readFrom(stored);
    if (old.isPresent() && !isSignedBy(old.get(), ca.credential())) {
      warn(
          "%s in Secret %s is not signed by etcd's CA, so it is not renewed. It expires at %s."
              .formatted(slot.certificate(), slot.secret(), old.get().expiry()),
          issuer.now());
      return stored;
    }
    if (!rotate && old.filter(new Renewal(issuer.now(), LEAF_DEADLINE)::isCurrent).isPresent()) {
      return stored;
    }
    Profile profile =
        old.map(present -> keepingNamesOf(present, leaf.profile())).orElse(leaf.profile());
    Credential made = issuer.leaf(profile, ca.credential());
    return stored
        .with(slot.certificate(), made.certificatePem() + ca.chain())
        .with(slot.key(), made.keyPem())
        .withIfAbsent("ca.crt", ca.trusted());
  }

  /**
   * cert-manager leaves its annotation when a Certificate is deleted, so the Certificate is read.
   */
  private boolean isRenewedByCertManager(Secret secret) {
    String folder =
        "/apis/cert-manager.io/v1/namespaces/%s/certificates/"
            .formatted(secret.getMetadata().getNamespace());
    return Annotations.on(secret, "cert-manager.io/certificate-name")
        .filter(name -> name.matches("[a-z0-9][a-z0-9.-]*"))
        .map(name -> client.raw(folder + name))
        .isPresent();
  }

  private void warn(String message, Instant now) {
    if (warned.getOrDefault(message, Instant.EPOCH).plus(REMINDER).isBefore(now)) {
      warned.put(message, now);
      LOG.warn(message);
    }
  }

  /**
   * Keeps the old leaf's names: users may have added hosts, and etcd may require its common name.
   */
  private static Profile keepingNamesOf(Credential old, Profile wanted) {
    return new Profile(
        old.commonName().isEmpty() ? wanted.commonName() : old.commonName(),
        wanted.groups(),
        wanted.usage(),
        Stream.concat(hostsOf(old), wanted.hosts().stream()).toList(),
        wanted.validity());
  }

  static Stream<String> hostsOf(Credential leaf) {
    List<Integer> dnsAndIp = List.of(2, 7);
    try {
      Collection<List<?>> names = leaf.certificate().getSubjectAlternativeNames();
      return requireNonNullElse(names, List.<List<?>>of()).stream()
          .filter(name -> dnsAndIp.contains((Integer) name.get(0)))
          .map(name -> (String) name.get(1));
    } catch (CertificateParsingException e) {
      return Stream.empty();
    }
  }

  private static boolean isSignedBy(Credential leaf, Credential ca) {
    try {
      leaf.certificate().verify(ca.certificate().getPublicKey());
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}
