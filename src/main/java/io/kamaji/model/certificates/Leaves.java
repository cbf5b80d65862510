package io.kamaji.model.certificates;

import com.google.common.collect.Maps;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Renewal;
import io.kamaji.value.HostPort;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The certificates and kubeconfigs that a CA signs, each kept for as long as it will do.
 *
 * @param accepted the checksum of content that an operator has issued or checked. Checking its keys
 *     and signatures again would be half the work of a restart.
 */
public record Leaves(Issuer issuer, Renewal renewal, Optional<String> accepted) {
  public static final String ADMIN_GROUP = "kubeadm:cluster-admins";
  public static final String KUBELET_CLIENT_USER = "kube-apiserver-kubelet-client";
  public static final String KONNECTIVITY_USER = "system:konnectivity-server";

  /** The Secrets that have a key of their own, which one of the tenant's CAs signs. */
  public static final List<TenantSecret> SIGNED =
      List.of(
          TenantSecret.API_SERVER,
          TenantSecret.KUBELET_CLIENT,
          TenantSecret.FRONT_PROXY_CLIENT,
          TenantSecret.ADMIN_KUBECONFIG,
          TenantSecret.CONTROLLER_MANAGER_KUBECONFIG,
          TenantSecret.SCHEDULER_KUBECONFIG,
          TenantSecret.KONNECTIVITY_CERTIFICATE);

  public Leaves(Issuer issuer, Renewal renewal) {
    this(issuer, renewal, Optional.empty());
  }

  /** A certificate stored as {@code stem.crt} and {@code stem.key}. */
  public SecretContent certificate(String stem, Profile profile, Credential signer) {
    return (stored, rotate) -> {
      if (!rotate
          && keeps(
              isAccepted(stored),
              stored.text(stem + ".crt"),
              stored.text(stem + ".key"),
              profile,
              signer)) {
        return stored;
      }
      Credential made = issuer.leaf(profile, signer);
      return stored.with(stem + ".crt", made.certificatePem()).with(stem + ".key", made.keyPem());
    };
  }

  /** The content of each of the tenant's own leaf Secrets. */
  public Map<TenantSecret, SecretContent> of(
      Tenant tenant, Endpoint endpoint, Authority ca, Authority frontProxyCa) {
    LeafAddresses addresses = LeafAddresses.of(tenant, endpoint);
    Map<TenantSecret, SecretContent> contents = new EnumMap<>(TenantSecret.class);
    for (TenantSecret secret : SIGNED) {
      if (secret != TenantSecret.KONNECTIVITY_CERTIFICATE || tenant.konnectivity().isPresent()) {
        contents.put(
            secret,
            content(
                secret, addresses, secret == TenantSecret.FRONT_PROXY_CLIENT ? frontProxyCa : ca));
      }
    }
    return contents;
  }

  /** The content of one of {@link #SIGNED}, under the CA that signs it. */
  public SecretContent content(TenantSecret secret, LeafAddresses addresses, Authority ca) {
    return switch (secret) {
      case API_SERVER ->
          certificate(
              "apiserver", Profile.server("kube-apiserver", addresses.hosts()), ca.towardWorkers());
      case KUBELET_CLIENT ->
          certificate(
              "apiserver-kubelet-client", Profile.client(KUBELET_CLIENT_USER), ca.towardWorkers());
      case FRONT_PROXY_CLIENT ->
          certificate("front-proxy-client", Profile.client("front-proxy-client"), ca.signer());
      case ADMIN_KUBECONFIG ->
          withPublicHalves(
              addresses,
              kubeconfigs(
                  addresses,
                  ca,
                  new User(
                      Profile.client("kubernetes-admin", ADMIN_GROUP),
                      List.of(LeafAddresses.ADMIN, LeafAddresses.ADMIN_INSIDE)),
                  new User(
                      Profile.client("kubernetes-super-admin", "system:masters"),
                      List.of(LeafAddresses.SUPER_ADMIN, LeafAddresses.SUPER_ADMIN_INSIDE))));
      case CONTROLLER_MANAGER_KUBECONFIG ->
          kubeconfigs(
              addresses,
              ca,
              new User(
                  Profile.client("system:kube-controller-manager"),
                  List.of(LeafAddresses.CONTROLLER_MANAGER)));
      case SCHEDULER_KUBECONFIG ->
          kubeconfigs(
              addresses,
              ca,
              new User(Profile.client("system:kube-scheduler"), List.of(LeafAddresses.SCHEDULER)));
      case KONNECTIVITY_CERTIFICATE ->
          certificate(
              "tls",
              new Profile(
                  KONNECTIVITY_USER, List.of(), Profile.Usage.CLIENT, List.of(), Profile.DECADE),
              ca.signer());
      default -> throw new IllegalArgumentException(secret + " is not signed by a tenant's CA");
    };
  }

  /**
   * The certificates and kubeconfigs that {@link #content} writes, without what a user has added.
   */
  public static SecretData ownEntries(TenantSecret secret, SecretData stored) {
    List<String> own =
        switch (secret) {
          case API_SERVER -> List.of("apiserver.crt");
          case KUBELET_CLIENT -> List.of("apiserver-kubelet-client.crt");
          case FRONT_PROXY_CLIENT -> List.of("front-proxy-client.crt");
          case ADMIN_KUBECONFIG -> LeafAddresses.OF_ADMINS;
          case CONTROLLER_MANAGER_KUBECONFIG -> List.of(LeafAddresses.CONTROLLER_MANAGER);
          case SCHEDULER_KUBECONFIG -> List.of(LeafAddresses.SCHEDULER);
          case KONNECTIVITY_CERTIFICATE -> List.of("tls.crt");
          default -> throw new IllegalArgumentException(secret + " is not signed by a tenant's CA");
        };
    return new SecretData(Maps.filterKeys(stored.encoded(), own::contains));
  }

  /**
   * Konnectivity's kubeconfig has no key of its own, but follows the certificate in that Secret.
   */
  public static SecretContent konnectivityKubeconfig(
      Tenant tenant, Authority ca, SecretData certificate) {
    return konnectivityKubeconfig(new HostPort("localhost", tenant.port()).url(), ca, certificate);
  }

  /** The same, for the server that the stored one names. */
  public static SecretContent konnectivityKubeconfig(Authority ca, SecretData certificate) {
    return (stored, rotate) ->
        Kubeconfig.parse(stored.text(LeafAddresses.KONNECTIVITY))
            .map(
                found ->
                    konnectivityKubeconfig(found.server(), ca, certificate).next(stored, rotate))
            .orElse(stored);
  }

  private static SecretContent konnectivityKubeconfig(
      String server, Authority ca, SecretData certificate) {
    Kubeconfig wanted =
        new Kubeconfig(
            server, ca.bundle(), certificate.text("tls.crt"), certificate.text("tls.key"));
    return (stored, rotate) ->
        Kubeconfig.parsePlain(stored.text(LeafAddresses.KONNECTIVITY)).equals(Optional.of(wanted))
            ? stored
            : stored.with(
                LeafAddresses.KONNECTIVITY, wanted.write("kubernetes", KONNECTIVITY_USER));
  }

  /** One certificate, and the entry of each kubeconfig that embeds it. */
  private record User(Profile profile, List<String> entries) {
    Map<String, String> servers(LeafAddresses addresses) {
      return Maps.filterKeys(addresses.servers(), entries::contains);
    }
  }

  // A Secret's kubeconfigs are replaced together, so that none outlives a rotation.
  private SecretContent kubeconfigs(LeafAddresses addresses, Authority ca, User... users) {
    return (stored, rotate) -> {
      boolean checked = isAccepted(stored);
      if (!rotate
          && Arrays.stream(users)
              .allMatch(user -> isCurrent(stored, checked, user, addresses, ca))) {
        return stored;
      }
      SecretData data = stored;
      for (User user : users) {
        Credential made = issuer.leaf(user.profile(), ca.signer());
        for (Map.Entry<String, String> entry : user.servers(addresses).entrySet()) {
          Kubeconfig kubeconfig =
              new Kubeconfig(entry.getValue(), ca.bundle(), made.certificatePem(), made.keyPem());
          data =
              data.with(
                  entry.getKey(),
                  kubeconfig.write(addresses.tenant(), user.profile().commonName()));
        }
      }
      return data;
    };
  }

  /**
   * Mends keys that some clients cannot load. It is for the Secret that users read: a change to one
   * that pods mount would roll them, and Kubernetes' own components need no public half.
   */
  private static SecretContent withPublicHalves(LeafAddresses addresses, SecretContent content) {
    return (stored, rotate) -> {
      SecretData data = content.next(stored, rotate);
      for (String entry : LeafAddresses.OF_ADMINS) {
        Kubeconfig found = Kubeconfig.parsePlain(data.text(entry)).orElse(null);
        if (found == null) {
          continue;
        }
        String key = Pem.withPublicHalf(found.key());
        if (!key.equals(found.key())) {
          data =
              data.with(
                  entry,
                  new Kubeconfig(found.server(), found.authority(), found.certificate(), key)
                      .write(
                          addresses.tenant(),
                          Credential.parse(found.certificate(), key).commonName()));
        }
      }
      return data;
    };
  }

  private boolean isCurrent(
      SecretData stored, boolean checked, User user, LeafAddresses addresses, Authority ca) {
    return user.servers(addresses).entrySet().stream()
        .allMatch(
            entry ->
                Kubeconfig.parsePlain(stored.text(entry.getKey()))
                    .filter(
                        kubeconfig ->
                            kubeconfig.server().equals(entry.getValue())
                                && ca.isCopiedIn(kubeconfig.authority()))
                    .filter(
                        kubeconfig ->
                            keeps(
                                checked,
                                kubeconfig.certificate(),
                                kubeconfig.key(),
                                user.profile(),
                                ca.signer()))
                    .isPresent());
  }

  private boolean isAccepted(SecretData stored) {
    return accepted.filter(sum -> sum.equals(stored.checksum())).isPresent();
  }

  private boolean keeps(
      boolean checked, String certificate, String key, Profile profile, Credential signer) {
    return (checked && renewal.keepsChecked(certificate, profile, signer))
        || renewal.keep(certificate, key, profile, signer).isPresent();
  }
}
