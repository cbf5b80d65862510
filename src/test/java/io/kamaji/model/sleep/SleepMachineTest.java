package io.kamaji.model.sleep;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.SleepStatus.Cause;
import io.kamaji.api.tenant.SleepStatus.Phase;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Tenant;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SleepMachineTest {
  /** A Wednesday. */
  private static final Instant NOON = Instant.parse("2030-01-02T12:00:00Z");

  private static final String IDLE = "spec: {sleep: {afterIdle: 30m}}";
  private static final String NIGHTS =
      "spec: {sleep: {schedule: {sleep: '0 20 * * *', wake: '0 7 * * *'}}}";
  private static final String HAS_RUN =
      """
      metadata: {annotations: {kamaji.clastix.io/highest-started-version: v1.34.3}}
      spec: {sleep: {}, controlPlane: {deployment: {replicas: 1}}}
      status:
        observedGeneration: 1
        conditions: [{type: TenantConfigured, status: "True", reason: Configured}]
        kubernetesResources: {version: {version: v1.34.3}}
      """;

  private final World world = new World();

  @Test
  void anUnusedTenantStopsOnlyOnceAWakerAnswersAtItsService() {
    world.edit(IDLE).idleFor(29, false);
    assertThat(world.step().verdict().reason()).isEqualTo("InUse");

    world.idleFor(30, false).missingWaker = Optional.of("a waker");
    assertThat(world.step().verdict().message()).contains("waiting for a waker");
    world.missingWaker = Optional.empty();
    world.answersAtService = false;
    assertThat(world.settle().phase()).isEqualTo(Phase.FallingAsleep);
    assertThat(world.mode().pods()).isEqualTo(1);

    world.answersAtService = true;
    assertThat(world.step().verdict())
        .isEqualTo(Verdict.yes("Idle", "The tenant sleeps because it was not in use."));
    assertThat(world.mode())
        .extracting(TenantMode::pods, TenantMode::wakeable)
        .containsExactly(0, true);
  }

  @Test
  void wakersThatDoNotAnswerLeaveTheServiceAndAreTriedLater() {
    world.edit(order("sleep 1")).answersAtService = false;
    world.settle();

    assertThat(world.after(Duration.ofSeconds(15)).settle())
        .extracting(SleepStatus::phase, SleepStatus::cause)
        .containsExactly(Phase.Awake, Cause.WakerUnreachable);

    world.answersAtService = true;
    assertThat(world.after(Duration.ofMinutes(9)).settle().phase()).isEqualTo(Phase.Awake);
    assertThat(world.after(Duration.ofMinutes(1)).settle().phase()).isEqualTo(Phase.Asleep);
  }

  @Test
  void nodesKeepAnUnusedTenantAwakeUntilItsSchedule() {
    world.edit(IDLE).edit(NIGHTS).idleFor(600, true).settle();
    assertThat(world.step().verdict().reason()).isEqualTo("HasNodes");

    assertThat(world.after(Duration.ofHours(8)).settle())
        .extracting(SleepStatus::phase, SleepStatus::cause)
        .containsExactly(Phase.Asleep, Cause.Schedule);
  }

  @Test
  void aTenantThatSleepsUnusedWakesIfItTurnsOutToHaveNodes() {
    world.edit(IDLE).idleFor(30, false).settle();

    world
        .edit("metadata: {annotations: {kamaji.clastix.io/oldest-kubelet: v1.34}}")
        .idleFor(30, true);

    assertThat(world.settle())
        .extracting(SleepStatus::phase, SleepStatus::cause)
        .containsExactly(Phase.Awake, Cause.Nodes);
  }

  @Test
  void useThatCannotBeReadIsNotTakenForNone() {
    world.edit(IDLE).use = Optional.of(UseHistory.failed("no answer", NOON));

    assertThat(world.after(Duration.ofDays(1)).step().verdict().reason()).isEqualTo("UseUnknown");
  }

  @ParameterizedTest
  @CsvSource({"7, Awake", "9, Asleep", "18, Asleep", "20, Awake", "57, Asleep"})
  void theLastTimeOfTheScheduleCountsHoweverLateItIsSeen(int hoursLater, Phase expected) {
    world.edit(NIGHTS).settle();

    assertThat(world.after(Duration.ofHours(hoursLater)).settle().phase()).isEqualTo(expected);
  }

  @Test
  void aTenantWokenAtNightSleepsAgainOnceUnusedEvenWithNodes() {
    world.edit(NIGHTS).settle();
    world.after(Duration.ofHours(9)).settle();

    world.replicas = 1;
    assertThat(world.idleFor(14, true).settle().phase()).isEqualTo(Phase.Awake);
    assertThat(world.status().lastWake().cause()).isEqualTo(Cause.Request);

    assertThat(world.idleFor(15, true).settle().cause()).isEqualTo(Cause.Schedule);
  }

  @Test
  void aScheduledWakeWaitsForItsTurnAndACommandDoesNot() {
    world.edit(NIGHTS).settle();
    world.after(Duration.ofHours(9)).settle();
    world.mayWake = false;
    assertThat(world.after(Duration.ofHours(11)).settle().phase()).isEqualTo(Phase.Asleep);
    world.mayWake = true;
    assertThat(world.settle().lastWake().cause()).isEqualTo(Cause.Schedule);

    world.mayWake = false;
    world.edit(order("sleep 1")).settle();
    assertThat(world.edit(order("wake 2")).settle().lastWake().cause()).isEqualTo(Cause.Command);
  }

  @Test
  void anOrderIsObeyedOnceThoughGitKeepsIt() {
    assertThat(world.edit(order("sleep 1")).settle().phase()).isEqualTo(Phase.Asleep);

    world.replicas = 1;

    assertThat(world.settle().phase()).isEqualTo(Phase.Awake);
  }

  @Test
  void anOrderThatComesBackWithABackupIsNotObeyedAgain() {
    world.edit(order("sleep 1")).edit("status: {sleep: null}");

    assertThat(world.settle().phase()).isEqualTo(Phase.Awake);
  }

  @ParameterizedTest
  @CsvSource({"10, Asleep", "22, Awake"})
  void aTenantRestoredFromANightlyBackupSleepsOnOnlyAtNight(int hoursLater, Phase expected) {
    world.edit(NIGHTS).edit("metadata: {annotations: {kamaji.clastix.io/asleep: Schedule}}");
    world.edit("status: {sleep: null}").after(Duration.ofHours(hoursLater)).replicas = 0;

    assertThat(world.mode().pods()).isZero();
    assertThat(world.settle().phase()).isEqualTo(expected);
  }

  @Test
  void removingTheScheduleEndsItsSleep() {
    world.edit(NIGHTS).settle();
    world.after(Duration.ofHours(9)).settle();

    assertThat(world.edit("spec: {sleep: {schedule: null}}").settle().phase())
        .isEqualTo(Phase.Awake);
  }

  @Test
  void itIsAwakeWhileTheOperatorHasNoWakers() {
    world.edit(order("sleep 1")).settle();
    world.hasWakers = false;
    world.missingWaker = Optional.of("wakers");

    assertThat(world.settle())
        .extracting(SleepStatus::phase, SleepStatus::cause)
        .containsExactly(Phase.Awake, Cause.NoWakers);

    world.hasWakers = true;
    world.missingWaker = Optional.empty();
    assertThat(world.settle().phase()).isEqualTo(Phase.Asleep);
  }

  @Test
  void itWakesForItsFirstMachineAndStaysAwakeWhileThatBoots() {
    world.edit(IDLE).idleFor(30, false).settle();
    world.expectsNodes = true;

    assertThat(world.settle())
        .extracting(SleepStatus::phase, SleepStatus::cause)
        .containsExactly(Phase.Awake, Cause.Nodes);
  }

  @ParameterizedTest
  @CsvSource({"1, 0, Awake", "1, 1, Asleep", "20, 1, Awake", "20, 30, Asleep"})
  void afterAnOperationAnIdleTenantSleepsSoonUnlessPeopleMayHaveCome(
      int minutesTaken, int minutesUnused, Phase expected) {
    world.edit(IDLE).idleFor(30, false).settle();
    world.edit("status: {kubernetesResources: {version: {version: v1.33.4}}}").settle();
    world.after(Duration.ofMinutes(minutesTaken)).idleFor(minutesUnused, false);
    world.edit("status: {kubernetesResources: {version: {version: v1.34.3}}}");

    assertThat(world.settle().phase()).isEqualTo(expected);
  }

  @Test
  void startAsleepDoesNotStopATenantThatHasRun() {
    world.edit("{spec: {sleep: {startAsleep: true}}, status: {sleep: null}}");

    assertThat(world.mode().pods()).isEqualTo(1);
    assertThat(
            TenantMode.of(
                    Manifests.resource("spec: {sleep: {startAsleep: true}}"),
                    Optional.empty(),
                    false)
                .pods())
        .isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Upgrade   | status: {kubernetesResources: {version: {version: v1.33.4}}} | status: {kubernetesResources: {version: {version: v1.34.3}}}
          Rotation  | status: {conditions: [{type: TenantConfigured, status: "True", reason: A}, {type: CARotated, status: "False", reason: Sleeping}]} | status: {conditions: [{type: TenantConfigured, status: "True", reason: A}]}
          Migration | status: {storage: {migration: {phase: Starting, source: a, target: b}}} | status: {storage: {migration: {phase: Completed}}}
          """)
  void anOperationWakesTheTenantAndLetsItGo(Cause cause, String begun, String ended) {
    world.edit(order("sleep 1")).settle();

    assertThat(world.edit(begun).settle().phase()).isEqualTo(Phase.Awake);
    assertThat(world.status().lastWake().cause()).isEqualTo(cause);

    assertThat(world.edit(ended).settle())
        .extracting(SleepStatus::phase, SleepStatus::cause)
        .containsExactly(Phase.Asleep, Cause.Command);
  }

  @Test
  void aWakingWhoseStatusWasLostStillEndsInSleep() {
    world.edit(order("sleep 1")).settle();
    world.edit("status: {kubernetesResources: {version: {version: v1.33.4}}}").replicas = 1;
    assertThat(world.settle().lastWake().cause()).isEqualTo(Cause.Upgrade);

    world.edit("status: {kubernetesResources: {version: {version: v1.34.3}}}");

    assertThat(world.settle().phase()).isEqualTo(Phase.Asleep);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "metadata: {annotations: {kamaji.clastix.io/restoring: a/b}}",
        "metadata: {annotations: {kamaji.clastix.io/expiring-watches: a}}",
        "metadata: {deletionTimestamp: '2030-01-02T12:00:00Z'}",
        "status: {storage: {migration: {phase: Stopping, source: a, target: b}}}",
        "spec: {controlPlane: {deployment: {replicas: 0}}}"
      })
  void noWakerMayStartPodsThatAreStoppedForAnotherReason(String reason) {
    world.edit(order("sleep 1")).settle();
    world.edit(reason).replicas = 1;

    assertThat(world.mode())
        .extracting(TenantMode::pods, TenantMode::wakeable)
        .containsExactly(0, false);
  }

  private static String order(String value) {
    return "metadata: {annotations: {kamaji.clastix.io/sleep-order: '" + value + "'}}";
  }

  /** A tenant whose Deployment does at once what each pass asks of it. */
  private static final class World implements SleepMachine.Observer {
    private final List<String> edits = new ArrayList<>(List.of(HAS_RUN));
    private Instant now = NOON;
    private Optional<UseHistory> use = Optional.empty();
    private Optional<String> missingWaker = Optional.empty();
    private boolean answersAtService = true;
    private boolean mayWake = true;
    private boolean hasWakers = true;
    private boolean expectsNodes;
    private boolean wakeable;
    private int replicas = 1;

    World() {
      step();
    }

    World edit(String yaml) {
      edits.add(yaml);
      return this;
    }

    World after(Duration time) {
      now = now.plus(time);
      return this;
    }

    World idleFor(int minutes, boolean hasNodes) {
      UseSample sample = new UseSample(0, 0, hasNodes, List.of());
      UseHistory first =
          UseHistory.of(Optional.empty(), sample, now.minus(Duration.ofMinutes(minutes)));
      use = Optional.of(UseHistory.of(Optional.of(first), sample, now));
      return this;
    }

    SleepMachine.Step step() {
      Tenant tenant = tenant();
      SleepMachine machine =
          new SleepMachine(
              new OperationNeeds(tenant, mode(), Optional.of(new Rollout(deployment(), List.of()))),
              SleepPolicy.of(tenant.spec().sleep(), now),
              this,
              now);
      SleepMachine.Step step = machine.next(status());
      boolean waking = status().phase() == Phase.Asleep && step.status().phase() != Phase.Asleep;
      TenantMode applied =
          TenantMode.of(tenant.resource(), Optional.of(deployment()), false, waking);
      replicas = applied.pods();
      wakeable = applied.wakeable();
      edit("status: {sleep: null}").edit("status: {sleep: " + Json.write(step.status()) + "}");
      return step;
    }

    SleepStatus settle() {
      for (int pass = 0; pass < 6; pass++) {
        step();
      }
      SleepStatus settled = status();
      assertThat(step().status()).as("the status comes to rest").isEqualTo(settled);
      return settled;
    }

    SleepStatus status() {
      return tenant().sleep().status().orElseThrow();
    }

    TenantMode mode() {
      return TenantMode.of(tenant().resource(), Optional.of(deployment()), false);
    }

    private Tenant tenant() {
      return Manifests.tenant(edits.toArray(String[]::new));
    }

    private Deployment deployment() {
      return Manifests.object(
          """
          apiVersion: apps/v1
          kind: Deployment
          metadata: {generation: 1, annotations: {kamaji.clastix.io/wake-on-request: '%s'}}
          spec: {replicas: %2$d}
          status: {observedGeneration: 1, replicas: %2$d, updatedReplicas: %2$d, readyReplicas: %2$d}
          """
              .formatted(wakeable, replicas),
          Deployment.class);
    }

    @Override
    public Optional<UseHistory> use(Duration idleLimit, boolean despiteNodes) {
      return use;
    }

    @Override
    public Optional<String> missingWaker() {
      return missingWaker;
    }

    @Override
    public boolean wakerAnswersAtService() {
      return answersAtService;
    }

    @Override
    public boolean operatorHasWakers() {
      return hasWakers;
    }

    @Override
    public boolean expectsNodes() {
      return expectsNodes;
    }

    @Override
    public boolean mayWake() {
      return mayWake;
    }
  }
}
