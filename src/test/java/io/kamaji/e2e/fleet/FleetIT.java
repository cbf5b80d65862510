package io.kamaji.e2e.fleet;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.AuditLog;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two hundred tenants of one class. Three have pods, one in each stage, and the rest sleep. */
@Tag("slow")
class FleetIT {
  private static final int SIZE = 200;
  private static final List<String> RINGS = List.of("canary", "early", "late");
  private static final String CLASS =
      """
      apiVersion: kamaji.clastix.io/v1alpha1
      kind: TenantClass
      metadata: {name: %s}
      spec:
        namespaceSelector: {}
        template:
          controlPlane: {deployment: {replicas: 1, podAdditionalMetadata: {labels: {round: %s}}}, service: {serviceType: ClusterIP}}
          sleep: {startAsleep: true}
        rollout:
          stages:
            - {name: canary, tenantSelector: {matchLabels: {ring: canary}}}
            - {name: early, tenantSelector: {matchLabels: {ring: early}}}
          afterStage: 30s
          window: {start: "%d %d * * *", duration: 2h, timeZone: Asia/Kathmandu}
      """;
  private static final String TENANT =
      """
      apiVersion: kamaji.clastix.io/v1alpha1
      kind: TenantControlPlane
      metadata: {name: t%d, labels: {ring: %s}}
      spec: {className: %s, kubernetes: {version: v1.34.3}%s}
      """;

  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();

  private final Kubectl host = namespace.kubectl();
  private final ApiObject fleet = namespace.object("tenantclass/" + namespace.name());
  private final Command rollout = Plugin.in(namespace).with("rollout");

  @AfterAll
  static void removeTheFleet() {
    OperatorPod.replace();
    namespace.kubectl().run("delete", "tcp", "--all", "--wait=false");
    eventually("the class is unused")
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofSeconds(5))
        .untilAsserted(() -> namespace.kubectl().run("delete", "tenantclass", namespace.name()));
  }

  @Test
  void aChangeGoesStageByStageAndABadOneIsTakenBack() throws IOException {
    host.apply(tenantClass("first", ZonedDateTime.now(ZoneId.of("Asia/Kathmandu"))));
    String tenants =
        IntStream.range(0, SIZE)
            .mapToObj(
                i ->
                    TENANT.formatted(
                        i,
                        RINGS.get(i < 21 ? i % 3 : 2),
                        namespace.name(),
                        i < 3 ? ", sleep: {startAsleep: false}" : ""))
            .collect(Collectors.joining("---\n"));
    host.apply(tenants);
    eventually("three are Ready and the rest sleep")
        .atMost(Duration.ofMinutes(15))
        .pollInterval(Duration.ofSeconds(10))
        .until(
            () ->
                count("{.status.kubernetesResources.version.status}", "tcp")
                    .equals(Map.of("Ready", 3L, "Sleeping", SIZE - 3L)));

    String good =
        tenantClass("second", ZonedDateTime.now(ZoneId.of("Asia/Kathmandu")).plusSeconds(80));
    host.apply(good);
    fleet.awaitFalse("RolledOut", "WaitingForWindow");
    awaitRounds(0);
    assertThat(fleet.awaitFalse("RolledOut", "BetweenStages")).contains("Stage canary is done");
    awaitRounds(7);
    OperatorPod.killer().run();
    eventually("the second stage is done")
        .until(() -> fleet.field("/status/conditions/0/message").contains("Stage early is done"));
    awaitRounds(14);
    rollout.run("status", namespace.name(), "--watch", "--timeout=9m");
    awaitRounds(SIZE);
    assertThat(host.names("pods")).hasSize(3);

    Tenant canary = namespace.tenant("t0");
    String servingPod = canary.pods().get(0).getMetadata().getName();
    fleet.patch(
        "spec: {template: {controlPlane: {deployment: {registrySettings: {registry:"
            + " 'localhost:1'}}}}}");
    assertThat(fleet.awaitFalse("RolledOut", "Halted")).contains("/t0 ", "ImageUnavailable");
    canary.inside().run("create", "configmap", "still-served");
    assertThat(count("{.spec.template.spec.containers[0].image}", "deployments"))
        .containsEntry("localhost:1/kube-apiserver:v1.34.3", 1L);
    rollout.run("undo", namespace.name());
    fleet.awaitTrue("RolledOut");
    eventually("only the old pod is left")
        .untilAsserted(
            () ->
                assertThat(canary.pods())
                    .extracting(pod -> pod.getMetadata().getName())
                    .containsExactly(servingPod));

    assertThat(host.command().with("diff", "--filename=-").feed(good + "---\n" + tenants).output())
        .isEmpty();
    awaitAMinuteWithoutWrites();
  }

  private static void awaitAMinuteWithoutWrites() throws IOException {
    AtomicReference<AuditLog> log = new AtomicReference<>(AuditLog.fromNow());
    eventually("nothing is written at rest")
        .pollDelay(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMinutes(1))
        .atMost(Duration.ofMinutes(5))
        .untilAsserted(
            () -> assertThat(log.getAndSet(AuditLog.fromNow()).writesBesidesTheLease()).isEmpty());
  }

  private static String tenantClass(String round, ZonedDateTime opens) {
    return CLASS.formatted(namespace.name(), round, opens.getMinute(), opens.getHour());
  }

  private void awaitRounds(long changed) {
    eventually(changed + " Deployments have the change")
        .untilAsserted(
            () ->
                assertThat(
                        count("{.spec.template.metadata.labels.round}", "deployments")
                            .getOrDefault("second", 0L))
                    .isEqualTo(changed));
  }

  /** How many objects of a kind have each value at a JSON path. */
  private Map<String, Long> count(String path, String kind) {
    return host.run("get", kind, "--output=jsonpath={range .items[*]}" + path + "{'\\n'}{end}")
        .lines()
        .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
  }
}
