package io.kamaji.model.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.Annotations;
import io.kamaji.api.fleet.ClassStatus;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus.Trial;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.operation.TenantMode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each step is taken by a new Wave, from nothing but what the step before it stored. */
class WaveTest {
  private static final String STAGES =
      "spec: {rollout: {stages: [{name: canary, tenantSelector: {matchLabels: {ring: canary}}}]}}";
  private static final String CHANGE =
      Manifests.spec("template.controlPlane.deployment.nodeSelector", "{pool: new}");
  private static final String ASLEEP = "{spec: {sleep: {}}, status: {sleep: {phase: Asleep}}}";
  private static final String PAUSED = "metadata: {annotations: {kamaji.clastix.io/paused: ''}}";

  private final Map<String, TenantControlPlane> tenants = new TreeMap<>();
  private ClassStatus status =
      new Wave(Classes.of(), List.of(), (before, after) -> Optional.empty(), 2, Manifests.NOW)
          .next()
          .status();
  private Instant now = Manifests.NOW;

  @Test
  void oneTenantTriesFirstThenTheBudgetAllowsMoreAndEachStageIsFollowedByAWait() {
    List.of("a", "b", "c", "d").forEach(name -> add(name, "canary"));
    add("z", "rest");

    assertThat(step(CHANGE)).containsExactly("a");
    assertThat(step(CHANGE)).isEmpty();
    pass("a");
    assertThat(step(CHANGE)).containsExactly("b", "c");
    pass("b", "c");
    assertThat(step(CHANGE)).containsExactly("d");
    pass("d");
    assertThat(step(CHANGE)).isEmpty();
    assertThat(reason()).isEqualTo("BetweenStages");
    now = now.plusSeconds(299);
    assertThat(step(CHANGE)).isEmpty();
    now = now.plusSeconds(1);
    assertThat(step(CHANGE)).containsExactly("z");
    pass("z");
    step(CHANGE);
    assertThat(reason()).isEqualTo("RolledOut");
    assertThat(status.updated()).isEqualTo(5);
  }

  @Test
  void aWaveWaitsForItsWindowInItsTimeZone() {
    String window =
        Manifests.spec(
            "rollout.window", "{start: '0 13 * * *', duration: 1h, timeZone: Asia/Tokyo}");
    add("a", "canary");

    assertThat(step(CHANGE, window)).isEmpty();
    assertThat(status.conditions().get(0).getMessage()).contains("2030-01-02T04:00:00Z");
    now = Instant.parse("2030-01-02T05:00:00Z");
    assertThat(step(CHANGE, window)).isEmpty();
    now = Instant.parse("2030-01-03T04:59:00Z");
    assertThat(step(CHANGE, window)).containsExactly("a");
  }

  @Test
  void aTenantThatDoesNotComeBackHaltsTheWaveAndOnlyItIsTakenBack() {
    add("a", "canary");
    add("b", "canary");
    step(CHANGE);

    now = now.plus(Duration.ofMinutes(10));
    assertThat(step(CHANGE)).isEmpty();
    assertThat(reason()).isEqualTo("Halted");
    assertThat(status.conditions().get(0).getMessage()).contains("team/a");

    assertThat(step(Manifests.spec("rollout.window", "{start: '0 20 * * *', duration: 1h}")))
        .containsExactly("a");
    assertThat(tenants.get("a").getSpec().controlPlane().deployment().nodeSelector()).isEmpty();
    pass("a");
    step();
    assertThat(reason()).isEqualTo("RolledOut");
  }

  @Test
  void sleepersAreNotWokenOnceAnotherTenantHasPassed() {
    add("a", "canary", ASLEEP);
    add("b", "canary", ASLEEP);
    add("c", "canary");

    assertThat(step(CHANGE)).containsExactly("c");
    pass("c");
    assertThat(step(CHANGE)).containsExactly("a", "b");
    assertThat(tenants.values())
        .noneMatch(tenant -> tenant.binding().orElseThrow().awaitsVerdict());
  }

  @Test
  void ifAllSleepOneIsWokenToTryTheChange() {
    add("a", "canary", ASLEEP);
    add("b", "canary", ASLEEP);

    assertThat(step(CHANGE)).containsExactly("a");
    assertThat(tenants.get("a").binding().orElseThrow().trial()).isEqualTo(Trial.Pending);
  }

  @Test
  void aPausedClassGivesNobodyTheChange() {
    add("a", "canary");

    assertThat(step(CHANGE, PAUSED)).isEmpty();
    assertThat(reason()).isEqualTo("Paused");
    assertThat(step(CHANGE)).containsExactly("a");
  }

  @Test
  void aPausedTenantIsPassedOverAndCatchesUpLater() {
    add("a", "canary", PAUSED);
    add("b", "canary");

    assertThat(step(CHANGE)).containsExactly("b");
    pass("b");
    step(CHANGE);
    assertThat(reason()).isEqualTo("TenantsSkipped");
    assertThat(status.skipped()).extracting(ClassStatus.Skipped::tenant).containsExactly("team/a");

    tenants.get("a").getMetadata().setAnnotations(Map.of());
    assertThat(step(CHANGE)).containsExactly("a");
  }

  private void add(String name, String ring, String... edits) {
    String[] all =
        Stream.concat(
                Stream.of(
                    "{metadata: {name: %s, labels: {ring: %s}}, spec: {className: gold}}"
                        .formatted(name, ring)),
                Stream.of(edits))
            .toArray(String[]::new);
    tenants.put(name, Manifests.resource(all).with(ClassAccess.firstBinding(Classes.of(), now)));
  }

  private void pass(String... names) {
    for (String name : names) {
      TenantControlPlane tenant = tenants.get(name);
      tenants.put(name, tenant.with(tenant.binding().orElseThrow().with(Trial.Passed)));
    }
  }

  /** Returns the tenants that were given the template of a class with these edits. */
  private List<String> step(String... edits) {
    TenantClass tenantClass =
        Classes.of(Stream.concat(Stream.of(STAGES), Stream.of(edits)).toArray(String[]::new));
    tenantClass.setStatus(status);
    List<Member> members =
        tenants.values().stream()
            .map(
                tenant ->
                    new Member(
                        tenant,
                        tenant.binding().orElseThrow(),
                        TenantMode.of(tenant, Optional.empty(), Annotations.isPaused(tenant))))
            .toList();
    Wave.Step step =
        new Wave(tenantClass, members, (before, after) -> Optional.empty(), 2, now).next();
    status = Json.read(Json.tree(step.status()), ClassStatus.class);
    step.released().forEach(tenant -> tenants.put(tenant.getMetadata().getName(), tenant));
    return step.released().stream().map(tenant -> tenant.getMetadata().getName()).toList();
  }

  private String reason() {
    return status.conditions().get(0).getReason();
  }
}
