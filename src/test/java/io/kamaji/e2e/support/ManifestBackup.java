package io.kamaji.e2e.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Carrying objects from one cluster to another, and seeing that the keys came along. */
public final class ManifestBackup {
  private ManifestBackup() {}

  /** Without what the server assigns. */
  public static JsonNode portable(JsonNode saved) {
    ObjectNode copy = saved.deepCopy();
    copy.remove("status");
    ((ObjectNode) copy.get("metadata")).retain("name", "labels", "annotations", "finalizers");
    if (copy.get("spec") instanceof ObjectNode spec) {
      spec.remove(List.of("clusterIP", "clusterIPs"));
    }
    return copy;
  }

  /** Whom a cluster takes a token for: nobody, if its service-account key is no longer the same. */
  public static String userOf(String token, Kubectl cluster) {
    return cluster
        .command()
        .with("create", "--filename=-", "--output=jsonpath={.status.user.username}")
        .feed(
            "apiVersion: authentication.k8s.io/v1\nkind: TokenReview\nspec: {token: %s}"
                .formatted(token.strip()))
        .output();
  }
}
