package io.kamaji.it.accidents;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Labels;
import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.RandomSeed;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.NormalizedTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A fault just after any one write leaves what a clean run leaves. */
class CrashIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final Set<String> KEPT_FOR_GOOD =
      Set.of("ca", "front-proxy-ca-certificate", "sa-certificate", "datastore-claim");

  private enum Fault {
    KILL,
    LOST_REPLY
  }

  /**
   * Stores are lines in order of text, since accounts are listed in order of their random names.
   */
  private record Outcome(Map<String, String> objects, List<String> stores) {}

  private record CleanRun(Outcome outcome, int writes) {}

  private static CrashFixture fixture;
  private static TestTenant neighbour;
  private static List<JsonNode> neighboursSecrets;
  private static String storesAtRest;

  @BeforeAll
  static void startBesideANeighbour() {
    fixture = new CrashFixture(SANDBOX);
    neighbour = withData(fixture.create("neighbour"));
    neighboursSecrets = neighbour.secrets();
    storesAtRest = fixture.contents();
    assertThat(storesAtRest).contains("User: " + neighbour.schema(), "value of secrets/default/b");
  }

  @AfterAll
  static void stop() {
    fixture.close();
  }

  @ParameterizedTest
  @EnumSource
  void atASampleOfWrites(Operation operation) {
    CleanRun clean = cleanRun(operation);
    Random random = RandomSeed.random(operation.name().hashCode());
    for (Fault fault : Fault.values()) {
      // Runs differ by a few writes of status.
      int nth = 1 + random.nextInt(clean.writes());
      while (!injectFault(operation, fault, nth, clean)) {
        assertThat(--nth).as("a write at which to inject the fault").isPositive();
      }
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource
  void atEveryWrite(Operation operation) {
    CleanRun clean = cleanRun(operation);
    for (Fault fault : Fault.values()) {
      int nth = 1;
      while (injectFault(operation, fault, nth, clean)) {
        nth++;
      }
      assertThat(nth).as("the first write that did not come").isGreaterThan(clean.writes() / 2);
    }
  }

  private static CleanRun cleanRun(Operation operation) {
    if (operation == Operation.MIGRATE) {
      // The first move also writes once for each revision that earlier tests gave the source.
      runClean(operation);
    }
    return runClean(operation);
  }

  private static CleanRun runClean(Operation operation) {
    Run run = new Run(operation, 0, unused -> {});
    awaitDone(operation, run.tenant);
    // The source of a move is marked as a copy after the move has ended.
    eventually(() -> assertThat(fixture.contents()).doesNotContain("Switching"));
    CleanRun clean = new CleanRun(run.outcome(), fixture.faults.writes());
    assertThat(clean.outcome().objects().values()).noneMatch(text -> text.contains("signed by []"));
    run.cleanUp();
    return clean;
  }

  /** False if the operation ended with fewer writes. */
  private static boolean injectFault(Operation operation, Fault fault, int nth, CleanRun clean) {
    Map<String, SecretData> keysThen = new ConcurrentHashMap<>();
    Run run =
        new Run(
            operation,
            nth,
            tenant -> {
              if (fault == Fault.KILL) {
                fixture.kill();
              }
              keysThen.putAll(lastingKeys(tenant));
            });
    Eventually.patiently()
        .until(() -> fixture.faults.hasInjected() || operation.isDone(run.tenant));
    Optional<String> write = fixture.faults.disarm();
    String point = "%s, %s at write %d, %s".formatted(operation, fault, nth, write.orElse("none"));
    System.out.println(point);
    if (write.isPresent() && fault == Fault.KILL) {
      fixture.start();
    }
    awaitDone(operation, run.tenant);
    eventually(
        () -> {
          Outcome outcome = run.outcome();
          assertThat(outcome.objects())
              .as(point)
              .containsExactlyEntriesOf(clean.outcome().objects());
          assertThat(outcome.stores()).as(point).isEqualTo(clean.outcome().stores());
        });
    Map<String, SecretData> keysNow = lastingKeys(run.tenant);
    keysThen.forEach((name, data) -> assertThat(keysNow).as(point).containsEntry(name, data));
    run.cleanUp();
    return write.isPresent();
  }

  /**
   * The keys that are stored and that nobody has asked to replace. The claim's record of the
   * storage layout is no key, and comes with a later write.
   */
  private static Map<String, SecretData> lastingKeys(TestTenant tenant) {
    return tenant.secrets().stream()
        .filter(secret -> !Operation.awaitsRotation(secret))
        .filter(
            secret ->
                KEPT_FOR_GOOD.contains(
                    secret.at("/metadata/labels").path(Labels.COMPONENT).asText()))
        .collect(
            Collectors.toMap(
                Manifests::nameOf, secret -> Manifests.dataOf(secret).without("layout")));
  }

  private static TestTenant withData(TestTenant tenant) {
    awaitDone(Operation.CREATE, tenant);
    fixture.fill(tenant);
    return tenant;
  }

  private static void awaitDone(Operation operation, TestTenant tenant) {
    eventually(
        () ->
            assertThat(operation.isDone(tenant))
                .withFailMessage(
                    () -> operation + " goes on: " + tenant.get().at("/status/conditions"))
                .isTrue());
  }

  /** One operation on a tenant of its own, with the fault injector armed from its first write. */
  private static final class Run {
    final TestTenant tenant = new TestTenant(SANDBOX, TestHost.uniqueName("faulted"));
    private final String uid;

    Run(Operation operation, int nth, Consumer<TestTenant> fault) {
      if (operation != Operation.CREATE) {
        withData(fixture.create(tenant.name()));
      }
      fixture.faults.arm(nth, () -> fault.accept(tenant));
      uid = (operation == Operation.CREATE ? fixture.create(tenant.name()) : tenant).uid();
      operation.start(tenant);
    }

    Outcome outcome() {
      NormalizedTenant normalized = new NormalizedTenant(tenant, uid);
      return new Outcome(
          normalized.objects(),
          normalized.inCommonWords(fixture.contents()).lines().sorted().toList());
    }

    /** Whatever the fault left would also have to go with the tenant. */
    void cleanUp() {
      if (SANDBOX.tenants.exists(tenant.name())) {
        Operation.DELETE.start(tenant);
      }
      awaitDone(Operation.DELETE, tenant);
      fixture.freeRetiredSchemas();
      assertThat(fixture.contents()).isEqualTo(storesAtRest);
      assertThat(neighbour.secrets()).isEqualTo(neighboursSecrets);
      tenant.collectGarbage();
    }
  }
}
