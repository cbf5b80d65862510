package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestException;
import io.kamaji.kube.Threads;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.runtime.Background;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * Asks tenants' API servers whether something still stands in the way of a rotation. The calls run
 * in the background, because a tenant may hang, and wake the tenant when they end.
 */
final class GuestCheck {
  private final Executor threads;
  private final Background<ResourceID, Optional<Verdict>> calls;

  /** An answer is used for as long as {@code refresh}, unless the question changes. */
  GuestCheck(String name, Duration refresh, TenantWakeups wakeups) {
    this.threads = Threads.unbounded(name);
    this.calls = new Background<>(refresh, wakeups::wake);
  }

  /**
   * Returns the obstacle that the check has found, if any.
   *
   * @param check returns an obstacle, or throws it as {@link Blocked} to be repeated within seconds
   * @param meanwhile what to return until the first check of this question has ended
   * @param onFailure what to return if the API server refused or did not answer
   */
  Optional<Verdict> ask(
      TenantAccess access,
      Object question,
      Function<GuestAccess, Optional<Verdict>> check,
      Optional<Verdict> meanwhile,
      Function<GuestException, Optional<Verdict>> onFailure) {
    ResourceID id = ResourceID.fromResource(access.tenant().resource());
    GuestAccess admin = access.asSuperAdmin();
    try {
      return calls
          .poll(id, question, threads, () -> check.apply(admin))
          .map(Background.Attempt::get)
          .orElse(meanwhile);
    } catch (Blocked obstacle) {
      return Optional.of(obstacle.verdict());
    } catch (GuestException e) {
      return onFailure.apply(e);
    }
  }

  void forget(ResourceID tenant) {
    calls.forget(tenant);
  }

  /** A verdict whose message starts with {@code consequence}, and ends with what went wrong. */
  static Optional<Verdict> failed(String reason, String consequence, GuestException e) {
    return Optional.of(
        Verdict.no(reason, consequence + (e.answered() ? " the operator " : " ") + e.getMessage()));
  }
}
