package io.kamaji.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.AuthInfoBuilder;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ClusterBuilder;
import io.fabric8.kubernetes.api.model.Config;
import io.fabric8.kubernetes.api.model.ConfigBuilder;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.kamaji.json.Yaml;
import io.kamaji.pki.Memo;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A kubeconfig of one cluster and one user, with its PEM texts inline.
 *
 * @param serverName its {@code tls-server-name}, or empty
 */
public record Kubeconfig(
    String server, String serverName, String authority, String certificate, String key) {

  private record Parsed(Kubeconfig kubeconfig, boolean plain) {}

  private static final Memo<String, Optional<Parsed>> PARSED =
      new Memo<>(Kubeconfig::read, String::length);

  public Kubeconfig(String server, String authority, String certificate, String key) {
    this(server, "", authority, certificate, key);
  }

  public Kubeconfig withKey(String other) {
    return new Kubeconfig(server, serverName, authority, certificate, other);
  }

  /** Reads only the inline fields, so no plugin or file that the text names is ever used. */
  public static Optional<Kubeconfig> parse(String text) {
    return PARSED.of(text).map(Parsed::kubeconfig);
  }

  /**
   * Like {@link #parse}, but empty if the text has any further field, such as a plugin, a file or a
   * proxy, which a client would run, read or dial.
   */
  public static Optional<Kubeconfig> parsePlain(String text) {
    return PARSED.of(text).filter(Parsed::plain).map(Parsed::kubeconfig);
  }

  private static Optional<Parsed> read(String text) {
    Optional<Config> config = Yaml.read(text, Config.class);
    List<NamedCluster> clusters = config.map(Config::getClusters).orElse(List.of());
    List<NamedAuthInfo> users = config.map(Config::getUsers).orElse(List.of());
    Cluster cluster = first(clusters).map(NamedCluster::getCluster).orElse(null);
    AuthInfo user = first(users).map(NamedAuthInfo::getUser).orElse(null);
    if (cluster == null || user == null) {
      return Optional.empty();
    }
    return Optional.of(
        new Parsed(
            new Kubeconfig(
                requireNonNullElse(cluster.getServer(), ""),
                requireNonNullElse(cluster.getTlsServerName(), ""),
                decode(cluster.getCertificateAuthorityData()),
                decode(user.getClientCertificateData()),
                decode(user.getClientKeyData())),
            clusters.size() == 1 && users.size() == 1 && isPlain(cluster) && isPlain(user)));
  }

  private static boolean isPlain(Cluster cluster) {
    return cluster
        .edit()
        .withServer(null)
        .withTlsServerName(null)
        .withCertificateAuthorityData(null)
        .build()
        .equals(new ClusterBuilder().build());
  }

  private static boolean isPlain(AuthInfo user) {
    return user.edit()
        .withClientCertificateData(null)
        .withClientKeyData(null)
        .build()
        .equals(new AuthInfoBuilder().build());
  }

  public String write(String cluster, String user) {
    return Yaml.write(document(cluster, user, user + "@" + cluster));
  }

  public Config document(String cluster, String user, String context) {
    AuthInfo credentials = new AuthInfo();
    credentials.setClientCertificateData(encode(certificate));
    credentials.setClientKeyData(encode(key));
    return document(cluster, user, context, credentials);
  }

  /** The same cluster, with a token in place of the certificate. */
  public String writeWithToken(String cluster, String user, String token) {
    return Yaml.write(
        document(
            cluster, user, user + "@" + cluster, new AuthInfoBuilder().withToken(token).build()));
  }

  private Config document(String cluster, String user, String context, AuthInfo credentials) {
    return withCluster(cluster, server, serverName, authority)
        .withUsers(new NamedAuthInfo(user, credentials))
        .addNewContext()
        .withName(context)
        .withNewContext()
        .withCluster(cluster)
        .withUser(user)
        .endContext()
        .endContext()
        .withCurrentContext(context)
        .build();
  }

  /** The form in {@code cluster-info}: a nameless cluster and no user. */
  public static String forDiscovery(String server, String authority) {
    return Yaml.write(withCluster("", server, "", authority).build());
  }

  private static ConfigBuilder withCluster(
      String name, String server, String serverName, String authority) {
    Cluster cluster = new Cluster();
    cluster.setServer(server);
    cluster.setTlsServerName(serverName.isEmpty() ? null : serverName);
    cluster.setCertificateAuthorityData(encode(authority));
    return new ConfigBuilder()
        .withApiVersion("v1")
        .withKind("Config")
        .withClusters(new NamedCluster(cluster, name));
  }

  private static <T> Optional<T> first(List<T> entries) {
    return entries.isEmpty() ? Optional.empty() : Optional.ofNullable(entries.get(0));
  }

  private static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static String decode(@Nullable String data) {
    try {
      return new String(Base64.getMimeDecoder().decode(requireNonNullElse(data, "")), UTF_8);
    } catch (IllegalArgumentException e) {
      return "";
    }
  }

  @Override
  public String toString() {
    return "Kubeconfig[" + server + "]";
  }
}
