package io.kamaji.model.capi;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.json.Yaml;
import io.kamaji.model.condition.Text;
import java.util.List;
import java.util.Optional;

/**
 * The credentials for another cluster, from a kubeconfig that any user may have written. Only
 * inline values are read, so that it cannot make the operator run a program or send a local file.
 */
public record RemoteAccess(
    String server,
    boolean insecure,
    Optional<String> proxy,
    Optional<String> authorityData,
    Optional<String> certificateData,
    Optional<String> keyData,
    Optional<String> token) {
  private static final List<String> REFUSED =
      List.of(
          "exec",
          "auth-provider",
          "tokenFile",
          "client-certificate",
          "client-key",
          "certificate-authority");

  /** Fields that are refused, because ignoring them would change whom we trust or act as. */
  private static final List<String> UNSUPPORTED = List.of("as", "username", "tls-server-name");

  /** Throws {@link IllegalArgumentException} with the cause, which quotes no value. */
  public static RemoteAccess parse(String kubeconfig) {
    JsonNode document =
        Yaml.read(kubeconfig, JsonNode.class)
            .filter(JsonNode::isObject)
            .orElseThrow(() -> new IllegalArgumentException("is not a kubeconfig"));
    for (String field : REFUSED) {
      if (document.findValues(field).stream().anyMatch(RemoteAccess::isSet)) {
        throw new IllegalArgumentException(
            "has "
                + field
                + "; no program is run and no file is read for it, so give the credentials inline");
      }
    }
    JsonNode contexts = document.path("contexts");
    JsonNode current =
        isSet(document.path("current-context")) || contexts.size() != 1
            ? document.path("current-context")
            : contexts.path(0).path("name");
    JsonNode context = entry(document, "context", current);
    JsonNode cluster = entry(document, "cluster", context.path("cluster"));
    JsonNode user = entry(document, "user", context.path("user"));
    for (String field : UNSUPPORTED) {
      if (isSet(user.path(field)) || isSet(cluster.path(field))) {
        throw new IllegalArgumentException("has " + field + ", which is not supported");
      }
    }
    RemoteAccess access =
        new RemoteAccess(
            cluster.path("server").asText().strip(),
            cluster.path("insecure-skip-tls-verify").asBoolean(),
            text(cluster, "proxy-url"),
            text(cluster, "certificate-authority-data"),
            text(user, "client-certificate-data"),
            text(user, "client-key-data"),
            text(user, "token"));
    if (!access.server.startsWith("https://")) {
      throw new IllegalArgumentException("has a server that does not start with https://");
    }
    if (access.token.isEmpty() && (access.certificateData.isEmpty() || access.keyData.isEmpty())) {
      throw new IllegalArgumentException(
          "has neither a token nor client-certificate-data with client-key-data");
    }
    return access;
  }

  @Override
  public String toString() {
    return "RemoteAccess[" + server + "]";
  }

  private static JsonNode entry(JsonNode document, String kind, JsonNode name) {
    return document
        .path(kind + "s")
        .valueStream()
        .filter(entry -> entry.path("name").equals(name))
        .findFirst()
        .map(entry -> entry.path(kind))
        .orElseThrow(
            () -> new IllegalArgumentException("has no " + kind + " for its current-context"));
  }

  private static Optional<String> text(JsonNode parent, String field) {
    return Text.given(parent.path(field).textValue());
  }

  private static boolean isSet(JsonNode value) {
    return value.isContainerNode() || !value.asText("").isEmpty();
  }
}
