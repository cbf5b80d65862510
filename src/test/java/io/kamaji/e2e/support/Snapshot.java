package io.kamaji.e2e.support;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;

/** What an object said at one moment, to see whether it is put back after damage. */
public record Snapshot(Kubectl cluster, String object, JsonNode content) {

  public static Snapshot of(Kubectl cluster, String object) {
    return new Snapshot(cluster, object, contentOf(cluster.get(JsonNode.class, object)));
  }

  public static void assertComesBackWhenDeleted(Kubectl cluster, String object) {
    Snapshot before = of(cluster, object);
    before.delete();
    before.awaitRepair();
  }

  /** kubectl would wait for the name to be free, which a quick repair never lets it see. */
  public void delete() {
    cluster.run("delete", object, "--wait=false");
  }

  /** Applies a JSON patch, which must change something. */
  public void edit(String patch) {
    String edited =
        cluster.run("patch", object, "--type=json", "--patch=" + patch, "--output=json");
    assertThat(contentOf(Kubectl.parse(edited))).isNotEqualTo(content);
  }

  public void awaitRepair() {
    eventually(object + " is as it was")
        .pollInterval(Duration.ofMillis(250))
        .untilAsserted(() -> assertThat(of(cluster, object).content).isEqualTo(content));
  }

  private static JsonNode contentOf(JsonNode object) {
    return ((ObjectNode) object).remove(List.of("metadata", "status"));
  }
}
