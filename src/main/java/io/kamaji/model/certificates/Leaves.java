package io.kamaji.model.certificates;

import com.google.common.collect.Maps;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tunnel.TunnelServer;
import io.kamaji.model.workload.Scraping;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Renewal;
import io.kamaji.value.HostPort;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Issues the leaf certificates and kubeconfigs that a CA signs. A stored one is kept while it is
 * valid, matches its profile and is not due for renewal.
 *
 * @param accepted the checksum of content that an operator has already issued or verified.
 *     Verifying its keys and signatures again would be half the work of a restart.
 */
public record Leaves(Issuer issuer, Renewal renewal, Optional<String> accepted) {
  public static final String ADMIN_GROUP = "kubeadm:cluster-admins";
  public static final String KUBELET_CLIENT_USER = "kube-apiserver-kubelet-client";
  public static final String BACKGROUND_USER = "kamaji-background";
  public static final String KONNECTIVITY_USER = "system:konnectivity-server";

  /** No client asks for this name, so the tunnel's key can pose as nothing. */
  static final String TUNNEL_NAME = "kamaji-tunnel.invalid";

  /** The stem and the name of each further key pair that the API server's Secret may hold. */
  static final Map<String, String> SIDE_PAIRS =
      Map.of(TunnelServer.STEM, TUNNEL_NAME, Scraping.STEM, Scraping.SERVER_NAME);

  /** The Secrets that hold a private key of their own, certified by one of the tenant's CAs. */
  public static final List<TenantSecret> SIGNED =
      List.of(
          TenantSecret.API_SERVER,
          TenantSecret.KUBELET_CLIENT,
          TenantSecret.FRONT_PROXY_CLIENT,
          TenantSecret.ADMIN_KUBECONFIG,
          TenantSecret.CONTROLLER_MANAGER_KUBECONFIG,
          TenantSecret.SCHEDULER_KUBECONFIG,
          TenantSecret.KONNECTIVITY_CERTIFICATE,
          TenantSecret.METRICS);

  /** The Secrets that hold STEM.crt and STEM.key, with their stems. */
  private static final Map<TenantSecret, String> STEMS =
      Map.of(
          TenantSecret.API_SERVER,
          "apiserver",
          TenantSecret.KUBELET_CLIENT,
          "apiserver-kubelet-client",
          TenantSecret.FRONT_PROXY_CLIENT,
          "front-proxy-client",
          TenantSecret.KONNECTIVITY_CERTIFICATE,
          "tls",
          TenantSecret.METRICS,
          "tls");

  /** Only a tenant that may sleep has these kubeconfigs. */
  private static final List<String> BACKGROUND_ENTRIES =
      List.of(LeafAddresses.BACKGROUND, LeafAddresses.BACKGROUND_INSIDE);

  public Leaves(Issuer issuer, Renewal renewal) {
    this(issuer, renewal, Optional.empty());
  }

  /** A certificate stored as {@code stem.crt} and {@code stem.key}. */
  public SecretContent certificate(String stem, Profile profile, Credential signer) {
    return (stored, rotate) -> {
      String certificate = stored.text(stem + ".crt");
      String key = stored.text(stem + ".key");
      if (!rotate && canKeep(isAccepted(stored), certificate, key, profile, signer)) {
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
      if (isNeeded(secret, tenant)) {
        contents.put(
            secret,
            content(
                secret, addresses, secret == TenantSecret.FRONT_PROXY_CLIENT ? frontProxyCa : ca));
      }
    }
    return contents;
  }

  private static boolean isNeeded(TenantSecret secret, Tenant tenant) {
    return switch (secret) {
      case KONNECTIVITY_CERTIFICATE -> tenant.konnectivity().isPresent();
      case METRICS -> tenant.spec().exposesMetrics();
      default -> true;
    };
  }

  /** The content of one of {@link #SIGNED}, under the CA that signs it. */
  public SecretContent content(TenantSecret secret, LeafAddresses addresses, Authority ca) {
    String stem = STEMS.get(secret);
    if (stem == null) {
      SecretContent kubeconfigs = kubeconfigs(addresses, ca, usersIn(secret));
      return secret == TenantSecret.ADMIN_KUBECONFIG
          ? withPublicHalves(addresses, kubeconfigs)
          : kubeconfigs;
    }
    return switch (secret) {
      case API_SERVER ->
          withSidePairs(
              addresses,
              ca,
              certificate(
                  stem, Profile.server("kube-apiserver", addresses.hosts()), ca.towardWorkers()));
      case KUBELET_CLIENT ->
          certificate(stem, Profile.client(KUBELET_CLIENT_USER), ca.towardWorkers());
      case FRONT_PROXY_CLIENT ->
          certificate(stem, Profile.client("front-proxy-client"), ca.signer());
      case METRICS ->
          (stored, rotate) ->
              certificate(stem, Profile.client(Scraping.USER), ca.signer())
                  .next(stored, rotate)
                  .with("ca.crt", ca.bundle());
      default -> certificate(stem, decadeClient(KONNECTIVITY_USER), ca.signer());
    };
  }

  private SecretContent withSidePairs(
      LeafAddresses addresses, Authority ca, SecretContent content) {
    return (stored, rotate) -> {
      SecretData data = content.next(stored, rotate);
      for (Map.Entry<String, String> pair : SIDE_PAIRS.entrySet()) {
        String stem = pair.getKey();
        Profile profile = Profile.server("kamaji-" + stem, List.of(pair.getValue()));
        data =
            addresses.sidePairs().contains(stem)
                ? certificate(stem, profile, ca.towardWorkers()).next(data, rotate)
                : new SecretData(
                    Maps.filterKeys(data.encoded(), key -> !key.startsWith(stem + ".")));
      }
      return data;
    };
  }

  /** The profile of a client certificate that is valid for ten years. */
  public static Profile decadeClient(String commonName) {
    return new Profile(commonName, List.of(), Profile.Usage.CLIENT, List.of(), Profile.DECADE);
  }

  /** The certificates and kubeconfigs that {@link #content} writes, without a user's additions. */
  public static SecretData ownEntries(TenantSecret secret, SecretData stored) {
    List<String> own =
        STEMS.containsKey(secret)
            ? Stream.concat(Stream.of(STEMS.get(secret)), SIDE_PAIRS.keySet().stream())
                .map(stem -> stem + ".crt")
                .toList()
            : kubeconfigEntries(secret);
    return new SecretData(Maps.filterKeys(stored.encoded(), own::contains));
  }

  private static List<String> kubeconfigEntries(TenantSecret secret) {
    return usersIn(secret).stream().flatMap(user -> user.entries().stream()).toList();
  }

  private static List<User> usersIn(TenantSecret secret) {
    return switch (secret) {
      case ADMIN_KUBECONFIG ->
          List.of(
              new User(
                  Profile.client("kubernetes-admin", ADMIN_GROUP),
                  List.of(LeafAddresses.ADMIN, LeafAddresses.ADMIN_INSIDE)),
              new User(
                  Profile.client("kubernetes-super-admin", "system:masters"),
                  List.of(LeafAddresses.SUPER_ADMIN, LeafAddresses.SUPER_ADMIN_INSIDE)),
              new User(Profile.client(BACKGROUND_USER, ADMIN_GROUP), BACKGROUND_ENTRIES));
      case CONTROLLER_MANAGER_KUBECONFIG ->
          List.of(
              new User(
                  Profile.client("system:kube-controller-manager"),
                  List.of(LeafAddresses.CONTROLLER_MANAGER)));
      case SCHEDULER_KUBECONFIG ->
          List.of(
              new User(Profile.client("system:kube-scheduler"), List.of(LeafAddresses.SCHEDULER)));
      default -> throw new IllegalArgumentException(secret + " is not signed by a tenant's CA");
    };
  }

  /** Konnectivity's kubeconfig, which embeds the key and certificate of its certificate Secret. */
  public static SecretContent konnectivityKubeconfig(
      Tenant tenant, Authority ca, SecretData certificate) {
    return konnectivityKubeconfig(new HostPort("localhost", tenant.port()).url(), ca, certificate);
  }

  /** Konnectivity's kubeconfig with its stored server URL, for when the spec cannot be used. */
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

  /** A client certificate, and the Secret's entries whose kubeconfigs embed it. */
  private record User(Profile profile, List<String> entries) {
    Map<String, LeafAddresses.Server> servers(LeafAddresses addresses) {
      return Maps.filterKeys(addresses.servers(), entries::contains);
    }
  }

  // All kubeconfigs in a Secret are replaced together, so that none keeps an old CA.
  private SecretContent kubeconfigs(LeafAddresses addresses, Authority ca, List<User> users) {
    return (stored, rotate) -> {
      boolean checked = isAccepted(stored);
      if (!rotate
          && users.stream().allMatch(user -> isCurrent(stored, checked, user, addresses, ca))) {
        return stored;
      }
      SecretData data = stored;
      for (User user : users) {
        if (user.servers(addresses).isEmpty()) {
          data =
              new SecretData(Maps.filterKeys(data.encoded(), key -> !user.entries().contains(key)));
          continue;
        }
        Credential made = issuer.leaf(user.profile(), ca.signer());
        for (Map.Entry<String, LeafAddresses.Server> entry : user.servers(addresses).entrySet()) {
          Kubeconfig kubeconfig =
              new Kubeconfig(
                  entry.getValue().url(),
                  entry.getValue().name(),
                  ca.bundle(),
                  made.certificatePem(),
                  made.keyPem());
          String text = kubeconfig.write(addresses.tenant(), user.profile().commonName());
          data = data.with(entry.getKey(), text);
        }
      }
      return data;
    };
  }

  /**
   * Adds the public half to EC keys that lack it, which some clients cannot load. Only the admin
   * Secret is mended: Kubernetes' own components accept such keys, and a change would restart them.
   */
  private static SecretContent withPublicHalves(LeafAddresses addresses, SecretContent content) {
    return (stored, rotate) -> {
      SecretData data = content.next(stored, rotate);
      for (String entry : kubeconfigEntries(TenantSecret.ADMIN_KUBECONFIG)) {
        Kubeconfig found = Kubeconfig.parsePlain(data.text(entry)).orElse(null);
        if (found == null) {
          continue;
        }
        String key = Pem.withPublicHalf(found.key());
        if (!key.equals(found.key())) {
          String user = Credential.parse(found.certificate(), key).commonName();
          data = data.with(entry, found.withKey(key).write(addresses.tenant(), user));
        }
      }
      return data;
    };
  }

  private boolean isCurrent(
      SecretData stored, boolean checked, User user, LeafAddresses addresses, Authority ca) {
    for (Map.Entry<String, LeafAddresses.Server> entry : user.servers(addresses).entrySet()) {
      Kubeconfig found = Kubeconfig.parsePlain(stored.text(entry.getKey())).orElse(null);
      if (found == null
          || !LeafAddresses.Server.in(found).equals(entry.getValue())
          || !ca.isCopiedIn(found.authority())
          || !canKeep(checked, found.certificate(), found.key(), user.profile(), ca.signer())) {
        return false;
      }
    }
    return true;
  }

  private boolean isAccepted(SecretData stored) {
    return accepted.isPresent() && accepted.get().equals(stored.checksum());
  }

  private boolean canKeep(
      boolean checked, String certificate, String key, Profile profile, Credential signer) {
    return (checked && renewal.keepsChecked(certificate, profile, signer))
        || renewal.keep(certificate, key, profile, signer).isPresent();
  }
}
