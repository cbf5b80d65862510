package io.kamaji.e2e.capi;

import static io.kamaji.e2e.capi.ClusterApi.manifest;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A Cluster with a worker sleeps by its schedule, under a health check that forgives nothing. */
@Tag("slow")
class ClusterApiSleepIT {
  /**
   * Longer than a Node's grace period, Cluster API's for its connection, and a pod's tolerations.
   */
  private static final Duration SLEEP = Duration.ofMinutes(7);

  @RegisterExtension
  @Order(1)
  static final TenantNamespace namespace = new TenantNamespace();

  @RegisterExtension static final ClusterApi clusterApi = new ClusterApi();

  @RegisterExtension static final Worker worker = new Worker();

  private final Kubectl host = namespace.kubectl();
  private final ApiObject controlPlane = namespace.object("ktcp/farm-api");
  private final ApiObject resource = namespace.object("tcp/farm-api");
  private final Tenant tenant = namespace.tenant("farm-api");

  @Test
  void itsPodIsNotRestartedAndItsMachineIsNotReplaced() {
    clusterApi.install();
    StandInProxmox proxmox = new StandInProxmox(namespace);
    host.apply(manifest("workers-common") + "---\n" + manifest("workers-v1beta2"));
    controlPlane.patch("spec: {sleep: {afterIdle: 10s}}");
    // Its Machine keeps it awake, though that has no Node yet.
    controlPlane.awaitFalse("Asleep", "HasNodes");
    controlPlane.awaitTrue("Available");
    proxmox.provisionCluster();
    ApiObject machine = proxmox.bootMachine(worker);
    String machineUid = machine.field("/metadata/uid");
    Kubectl inside = tenant.inside();
    inside.run("run", "steady", "--image=localhost/busybox:local", "--", "sleep", "1d");
    inside.run("wait", "pod/steady", "--for=condition=Ready", "--timeout=3m");
    ApiObject pod = new ApiObject(inside, "pod/steady");
    String container = pod.field("/status/containerStatuses/0/containerID");
    host.apply(manifest("health-check"));

    ZonedDateTime start = ZonedDateTime.now(ZoneId.of("Asia/Kathmandu")).plusSeconds(70);
    controlPlane.patch(
        "spec: {sleep: {schedule: {sleep: '%s', wake: '%s', timeZone: Asia/Kathmandu}}}"
            .formatted(daily(start), daily(start.plus(SLEEP))));
    assertThat(controlPlane.awaitTrue("Asleep")).isEqualTo("Schedule");
    controlPlane.awaitFalse("KamajiControlPlaneIsReady", "Sleeping");
    eventually("it wakes")
        .atMost(SLEEP.plusMinutes(3))
        .pollInterval(Duration.ofSeconds(5))
        .until(() -> !resource.field("/status/sleep/lastWake/cause").isEmpty());

    assertThat(resource.field("/status/sleep/lastWake/cause")).isEqualTo("Schedule");
    namespace.object("cluster/farm").awaitTrue("Available");
    // The node controller judges a Node only after a grace period of its own, counted from its
    // start.
    eventually("the Node stays ready")
        .during(Duration.ofSeconds(90))
        .atMost(Duration.ofMinutes(4))
        .untilAsserted(() -> assertThat(inside.run("get", "nodes")).contains(" Ready "));
    assertThat(pod.field("/status/containerStatuses/0/containerID")).isEqualTo(container);
    assertThat(pod.field("/metadata/deletionTimestamp")).isEmpty();
    assertThat(proxmox.awaitOnly("machines").field("/metadata/uid")).isEqualTo(machineUid);
    assertThat(machine.field("/metadata/deletionTimestamp")).isEmpty();
  }

  private static String daily(ZonedDateTime time) {
    return time.getMinute() + " " + time.getHour() + " * * *";
  }
}
