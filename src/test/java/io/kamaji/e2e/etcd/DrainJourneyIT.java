package io.kamaji.e2e.etcd;

import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.BusyClient;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Stores;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import io.kamaji.it.support.store.Etcd;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Ten tenants, one with a worker, leave the chart's etcd for one 100 million revisions behind. */
@Tag("slow")
class DrainJourneyIT {

  private static final long AHEAD = 100_000_000;

  @RegisterExtension
  @Order(1)
  static final OwnRelease release = new OwnRelease();

  @RegisterExtension
  @Order(3)
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @RegisterExtension
  @Order(2)
  static final Stores stores = new Stores();

  @RegisterExtension
  @Order(4)
  static final Worker worker = new Worker();

  @Test
  void noWatcherMissesAChangeAndTheSourceShrinks() throws Exception {
    startHigh();
    List<Tenant> sleepers =
        IntStream.range(0, 8)
            .mapToObj(index -> namespace.tenant("asleep-" + index).asleep().create())
            .toList();
    Tenant neighbour = namespace.tenant("neighbour").create();
    Tenant busy =
        namespace
            .tenant("working")
            .withAddons()
            .with("controlPlane: {service: {serviceType: LoadBalancer}}")
            .create()
            .awaitReady();
    worker.join(busy);
    neighbour.awaitReady();
    // A Node whose kubelet is out of reach, and so cannot be told to list again.
    neighbour.inside().apply("{apiVersion: v1, kind: Node, metadata: {name: offline}}");
    try (Writer ballast = new Writer(neighbour, 40, 500_000, Duration.ofMillis(1))) {
      eventually("the source holds 20 MB").until(() -> ballast.writes() >= 40);
    }
    String target = stores.etcd(Etcd.CURRENT).name();
    long sizeBefore = OwnRelease.gauge("size_bytes");
    assertThat(OwnRelease.gauge("revision")).isGreaterThan(AHEAD);

    try (BusyClient informer = new BusyClient(busy);
        Writer writer = Writer.neighbour(neighbour)) {
      Plugin.kubectl()
          .run(
              "kamaji",
              "drain",
              "default",
              "--to=" + target,
              "--concurrency=4",
              "--remove-copies-after=10s");
      informer.assertNothingWasLost();
      writer.finish();
    }

    Worker.runPod(busy.inside(), "afterwards");
    busy.awaitTrue("WatchesResumed");
    assertThat(neighbour.awaitFalse("WatchesResumed", "NodesNotRecovered")).contains("offline");
    assertThat(
            Kubectl.parse(busy.inside().run("get", "--raw=/api/v1/namespaces"))
                .at("/metadata/resourceVersion")
                .asLong())
        .isLessThan(AHEAD);
    assertThat(sleepers)
        .allMatch(tenant -> tenant.field("/status/storage/dataStoreName").equals(target));
    OwnRelease.STORE.awaitField("/status/drain/copies", "0");
    eventually("the source has shrunk")
        .atMost(Duration.ofMinutes(15))
        .until(() -> OwnRelease.gauge("size_bytes") < sizeBefore / 4);
  }

  /** Restores the empty etcd from a snapshot of itself, at a higher revision. */
  private static void startHigh() {
    String snapshot = "/var/lib/seed.db";
    BundledEtcd.asRoot().etcdctl().run("put", "kamaji/revision", "");
    BundledEtcd.asRoot().etcdctl().run("snapshot", "save", snapshot);
    SYSTEM.run("scale", "statefulset/kamaji-etcd", "--replicas=0");
    eventually("etcd has stopped").until(() -> OwnRelease.pods().isEmpty());
    UnaryOperator<String> peer =
        pod -> "https://" + pod + ".kamaji-etcd.kamaji-system.svc.cluster.local:2380";
    List<String> pods = List.of("kamaji-etcd-0", "kamaji-etcd-1", "kamaji-etcd-2");
    for (String pod : pods) {
      String volume =
          "/var/lib/volumes/" + new ApiObject(SYSTEM, "pvc/data-" + pod).field("/metadata/uid");
      LocalCluster.onNode("rm").run("-r", volume + "/member");
      LocalCluster.onNode("etcdutl")
          .run(
              "snapshot",
              "restore",
              snapshot,
              "--data-dir=" + volume,
              "--name=" + pod,
              "--initial-advertise-peer-urls=" + peer.apply(pod),
              pods.stream()
                  .map(name -> name + "=" + peer.apply(name))
                  .collect(Collectors.joining(",", "--initial-cluster=", "")),
              "--bump-revision=" + AHEAD,
              "--mark-compacted");
      LocalCluster.onNode("chown").run("-R", "65532", volume);
    }
    SYSTEM.run("scale", "statefulset/kamaji-etcd", "--replicas=3");
    OwnRelease.awaitHealthy(3);
  }
}
