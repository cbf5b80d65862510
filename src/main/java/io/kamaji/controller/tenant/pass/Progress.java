package io.kamaji.controller.tenant.pass;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.status.Findings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a pass stands, so that whatever ends it is reported on the right condition. */
public final class Progress {
  private final Findings findings = new Findings();
  private final List<Runnable> afterReport = new ArrayList<>();
  private final Clock clock;
  private final Instant deadline;
  private TenantControlPlane resource;
  private @Nullable Stage stage;

  public Progress(TenantControlPlane resource, Clock clock, Duration timeout) {
    this.resource = resource;
    this.clock = clock;
    this.deadline = clock.instant().plus(timeout);
  }

  public Findings findings() {
    return findings;
  }

  /** The tenant at the version that the next write must name. */
  public TenantControlPlane resource() {
    return resource;
  }

  public void wrote(TenantControlPlane written) {
    resource = written;
  }

  /** For what must wait until status holds this pass's findings, which it may never do. */
  public void afterReport(Runnable action) {
    afterReport.add(action);
  }

  public void reported() {
    afterReport.forEach(Runnable::run);
  }

  public void enter(Stage next) {
    stage = next;
    if (clock.instant().isAfter(deadline)) {
      throw new Blocked(
          "PassTimedOut",
          "A pass took longer than --controller-reconcile-timeout; the next goes on from here.");
    }
  }

  public void leave(Verdict verdict) {
    if (stage == null) {
      findings.judgeOverall(verdict);
    } else {
      findings.judge(stage, verdict);
    }
    stage = null;
  }
}
