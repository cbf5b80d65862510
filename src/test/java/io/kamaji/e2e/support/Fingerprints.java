package io.kamaji.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.pki.Digests;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Parts of objects at one moment. Those of Secrets are hashed, so that no failure prints a key. */
public final class Fingerprints {
  private final Map<String, String> parts = new TreeMap<>();

  /** Adds one field of each object, which is given as {@code kind/name}. */
  public Fingerprints of(Kubectl kubectl, String pointer, String... objects) {
    for (String name : objects) {
      JsonNode object = kubectl.get(JsonNode.class, name);
      assertThat(object.at(pointer).isMissingNode()).as("%s lacks %s", name, pointer).isFalse();
      String part = object.at(pointer).toString();
      parts.put(
          name + pointer,
          object.at("/metadata/uid").asText()
              + (name.startsWith("secret/") ? Digests.sha256(part) : part));
    }
    return this;
  }

  /** Adds the running containers, whose names change when they restart. */
  public Fingerprints pods(Kubectl kubectl, String selector) {
    List<Pod> pods = kubectl.pods(selector);
    assertThat(pods).isNotEmpty();
    for (Pod pod : pods) {
      pod.getStatus()
          .getContainerStatuses()
          .forEach(
              container ->
                  parts.put(
                      pod.getMetadata().getName() + "/" + container.getName(),
                      container.getContainerID()));
    }
    return this;
  }

  public void assertSameAs(Fingerprints earlier) {
    assertThat(parts).containsExactlyInAnyOrderEntriesOf(earlier.parts);
  }
}
