package io.kamaji.bench;

import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.it.support.OperatorProcess;
import java.util.List;
import java.util.stream.IntStream;

/** The operator's time to start and its memory at rest, on the local cluster. */
final class FootprintBenchmark {
  private FootprintBenchmark() {}

  /** Starts it as a process in place of its pod, so that the kubelet's delays do not count. */
  static void timeStarts(int starts) {
    OperatorPod.stop();
    for (int start = 1; start <= starts; start++) {
      try (OperatorProcess operator =
          new OperatorProcess(
              LocalCluster.STATE.resolve("operator.conf"),
              "kamaji-system",
              "--bundled-etcd=kamaji-etcd")) {
        double took =
            Timing.seconds(
                () ->
                    Timing.pollingEvery(20)
                        .failFast(operator.daemon::requireAlive)
                        .ignoreExceptions()
                        .until(() -> operator.probe("/readyz") == 200));
        System.out.printf("start %d: %.0f ms to /readyz%n", start, 1000 * took);
        operator.daemon.stop();
      }
    }
    OperatorPod.start();
  }

  /** Grows the fleet to each size in turn. Its tenants have no pods, so that hundreds fit. */
  static void readMemory(ClusterFixture cluster, List<Integer> sizes) {
    OperatorPod.replace();
    int made = 0;
    for (int size : sizes) {
      if (size > made) {
        cluster.create(
            IntStream.range(made, size).mapToObj(i -> ClusterFixture.tenant("t" + i, 0, "{}")));
        Timing.pollingEvery(1000).until(() -> cluster.kubectl.names("deployments").size() == size);
        made = size;
      }
      Timing.pause(Timing.REST);
      System.out.printf("%d tenants: %s%n", made, ProcessMemory.parse(OperatorPod.procStatus()));
    }
  }
}
