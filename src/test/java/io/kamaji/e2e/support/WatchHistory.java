package io.kamaji.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/**
 * Every state that objects of one kind pass through, which polling would miss. The management
 * cluster has one etcd, so revisions also order the states of different kinds.
 */
public record WatchHistory(Process watch, Path events) implements AutoCloseable {

  public static WatchHistory ofControlPlanes(TenantNamespace namespace) throws IOException {
    return of(namespace, "/apis/controlplane.cluster.x-k8s.io/v1alpha2", "kamajicontrolplanes");
  }

  public static WatchHistory of(TenantNamespace namespace, String api, String plural)
      throws IOException {
    String path = api + "/namespaces/" + namespace.name() + "/" + plural;
    long now = revision(Kubectl.parse(namespace.kubectl().run("get", "--raw=" + path)));
    Command watch =
        namespace
            .kubectl()
            .command()
            .with("get", "--raw=" + path + "?watch=true&resourceVersion=" + now);
    Path events = LocalCluster.scratchFile("");
    return new WatchHistory(
        new ProcessBuilder(watch.words()).redirectOutput(events.toFile()).start(), events);
  }

  static long revision(JsonNode state) {
    return state.at("/metadata/resourceVersion").asLong();
  }

  public List<JsonNode> states() throws IOException {
    assertThat(watch.isAlive()).as("the watch is still open").isTrue();
    String text = Files.readString(events);
    // The last line may be partial.
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .map(line -> Kubectl.parse(line).path("object"))
        .toList();
  }

  /** Returns the revision of the first such state, waiting for one if need be. */
  public long awaitFirst(Predicate<JsonNode> wanted) {
    return LocalCluster.eventually("the history has the state")
        .until(
            () -> states().stream().filter(wanted).map(WatchHistory::revision).toList(),
            revisions -> !revisions.isEmpty())
        .get(0);
  }

  @Override
  public void close() {
    watch.destroy();
  }
}
