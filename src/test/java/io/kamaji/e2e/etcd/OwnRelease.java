package io.kamaji.e2e.etcd;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A release with an empty etcd and values of its own, for a class that would spoil the shared one.
 * Register it first, so that it outlives the tenants.
 */
final class OwnRelease implements BeforeAllCallback, AfterAllCallback {

  static final ApiObject STORE = new ApiObject(MANAGEMENT, "datastore/default");

  private final String[] values;

  OwnRelease(String... values) {
    this.values = values;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    LocalCluster.eraseRelease();
    LocalCluster.script("deploy").run(values);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    LocalCluster.eraseRelease();
    LocalCluster.script("deploy").run();
  }

  static void awaitHealthy(int members) {
    eventually("etcd has " + members + " healthy members")
        .atMost(Duration.ofMinutes(8))
        .untilAsserted(
            () -> {
              assertThat(pods()).hasSize(members).allMatch(Readiness::isPodReady);
              assertThat(members())
                  .hasSize(members)
                  .noneMatch(member -> member.path("isLearner").asBoolean());
            });
    STORE.awaitTrue("kamaji.clastix.io/DataStoreMembersHealthy");
  }

  static List<Pod> pods() {
    return SYSTEM.pods("app.kubernetes.io/name=kamaji-etcd");
  }

  static List<JsonNode> members() {
    return Kubectl.parse(BundledEtcd.asRoot().etcdctl().run("member", "list", "--write-out=json"))
        .path("members")
        .valueStream()
        .toList();
  }

  static void loseVolume(int member) {
    SYSTEM.run("delete", "pvc", "data-kamaji-etcd-" + member, "--wait=false");
    SYSTEM.run("delete", "pod", "kamaji-etcd-" + member, "--grace-period=1");
  }

  /** One of the operator's gauges for the chart's etcd. */
  static long gauge(String name) {
    String series = "kamaji_datastore_" + name + "{datastore_name=\"default\",} ";
    return eventually("the operator reports " + name)
        .until(
            () -> OperatorPod.metrics().lines().filter(line -> line.startsWith(series)).findFirst(),
            Optional::isPresent)
        .map(line -> (long) Double.parseDouble(line.substring(series.length())))
        .orElseThrow();
  }
}
