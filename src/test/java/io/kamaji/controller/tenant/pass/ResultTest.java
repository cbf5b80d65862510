package io.kamaji.controller.tenant.pass;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.status.Finding;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ResultTest {
  private static final Clock CLOCK = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
  private static final Deadline AHEAD = new Deadline(CLOCK, Instant.EPOCH.plusSeconds(1));
  private static final Verdict WAITING = Verdict.no("Waiting", "");
  private static final Finding FIRST = new Finding.Unbound();
  private static final Finding SECOND = new Finding.MigrationWaits();

  private final CurrentTenant start = new CurrentTenant(new TenantControlPlane(), null, null);
  private final TenantControlPlane written = new TenantControlPlane();

  @Test
  void aStepThatFailsHalfWayKeepsWhatItFoundAndWrote() {
    RuntimeException error = new IllegalStateException();

    Result<?> result =
        Result.done(start)
            .report(FIRST)
            .thenStage(Stage.EndpointReady, AHEAD, failingHalfWay(error));

    assertThat(result.stop()).contains(new Result.Failure(error));
    assertThat(result.tenant().resource()).isSameAs(written);
    assertThat(result.findingsWith(WAITING).all())
        .containsExactly(FIRST, SECOND, new Finding.StageVerdict(Stage.EndpointReady, WAITING));
  }

  @Test
  void aWaitSkipsLaterStepsAndBelongsToNoneOfTheirStages() {
    Result<?> result =
        Result.done(start)
            .thenStage(Stage.DataStoreReady, AHEAD, Result::done)
            .thenWait(WAITING)
            .report(FIRST)
            .thenStage(Stage.EndpointReady, AHEAD, failingHalfWay(new IllegalStateException()));

    assertThat(result.stop()).contains(new Result.Wait(WAITING));
    assertThat(result.tenant()).isSameAs(start);
    assertThat(result.findingsWith(WAITING).all())
        .containsExactly(new Finding.OverallVerdict(WAITING));
  }

  @Test
  void noStageStartsAfterTheDeadline() {
    Deadline passed = new Deadline(CLOCK, Instant.EPOCH.minusSeconds(1));

    Result<?> result =
        Result.done(start)
            .thenStage(
                Stage.CertificatesReady, passed, current -> Result.done(current).report(FIRST));

    assertThat(result.stop()).contains(new Result.Wait(Deadline.MISSED));
    assertThat(result.findingsWith(Deadline.MISSED).all())
        .containsExactly(new Finding.StageVerdict(Stage.CertificatesReady, Deadline.MISSED));
  }

  @Test
  void anEditOfASecretLeavesThePassUndecided() {
    assertThat(Result.done(start).then(failingHalfWay(new SecretChangedException())).stop())
        .contains(new Result.Undecided());
  }

  @Test
  void aRejectedWriteBecomesAVerdictAndThePassGoesOn() {
    Result<Optional<Verdict>> result =
        RejectedWrites.tolerate(
            start, failingHalfWay(new KubernetesClientException("no", 403, null)));

    assertThat(result.stop()).isEmpty();
    assertThat(result.value().map(Verdict::reason)).contains("RequestFailed");
    assertThat(result.tenant().resource()).isSameAs(written);
    assertThat(result.findings().all()).containsExactly(SECOND);
  }

  @Test
  void neitherAConflictNorABugIsTolerated() {
    RuntimeException conflict = new KubernetesClientException("stale", 409, null);
    RuntimeException bug = new IllegalStateException();

    assertThat(RejectedWrites.tolerate(start, failingHalfWay(conflict)).stop())
        .contains(new Result.Failure(conflict));
    assertThat(RejectedWrites.tolerate(start, failingHalfWay(bug)).stop())
        .contains(new Result.Failure(bug));
  }

  private Function<CurrentTenant, Result<Optional<Verdict>>> failingHalfWay(
      RuntimeException error) {
    return current ->
        Result.done(current.after(written))
            .report(SECOND)
            .thenApply(
                unused -> {
                  throw error;
                });
  }
}
