package io.kamaji.e2e.support;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodList;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/** kubectl, bound to one cluster and namespace. */
public record Kubectl(Command command) {
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  public static Kubectl of(Path kubeconfig) {
    return new Kubectl(
        LocalCluster.tool("kubectl")
            .with(
                "--kubeconfig=" + kubeconfig,
                "--cache-dir=" + LocalCluster.STATE.resolve("kubectl-cache")));
  }

  public static JsonNode parse(String json) {
    return JSON.unmarshal(json, JsonNode.class);
  }

  public Kubectl in(String namespace) {
    return new Kubectl(command.with("--namespace=" + namespace));
  }

  public String run(String... arguments) {
    return command.run(arguments);
  }

  public Command.Result create(String manifest) {
    return command.with("create", "--filename=-").feed(manifest);
  }

  public Command.Result create(Object resource) {
    return create(JSON.asJson(resource));
  }

  public Command.Result attemptApply(String manifest) {
    return command.with("apply", "--filename=-").feed(manifest);
  }

  public void apply(String manifest) {
    attemptApply(manifest).output();
  }

  public <T> T get(Class<T> type, String... what) {
    return JSON.unmarshal(command.with("get", "--output=json").run(what), type);
  }

  /** Returns {@code kind/name} of each match; none for a named object that does not exist. */
  public List<String> names(String... what) {
    return command.with("get", "--output=name", "--ignore-not-found").run(what).lines().toList();
  }

  public List<Pod> pods(String selector) {
    return get(PodList.class, "pods", "--selector=" + selector).getItems();
  }

  public String configValue(String name, String key) {
    return get(JsonNode.class, "configmap", name).path("data").path(key).asText();
  }

  public String secretValue(String name, String key) {
    String encoded = get(Secret.class, "secret", name).getData().get(key);
    return new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
  }

  public Path secretFile(String name, String key) {
    return LocalCluster.scratchFile(secretValue(name, key));
  }
}
