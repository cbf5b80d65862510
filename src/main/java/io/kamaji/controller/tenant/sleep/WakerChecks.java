package io.kamaji.controller.tenant.sleep;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.kube.Threads;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.tenant.SleepState;
import io.kamaji.runtime.Background;
import io.kamaji.value.HostPort;
import io.kamaji.value.WakerProbe;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks, in the background, whether addresses lead to a waker that knows a tenant. */
@Singleton
public final class WakerChecks {
  private static final int TIMEOUT_MILLIS = 1000;

  /** A Service picks an endpoint at random, and the tenant's own pods are still among them. */
  private static final int TRIES_AT_SERVICE = 20;

  /**
   * Includes the phase's start, so that no answer outlives the attempt to sleep that it was for.
   */
  private record Question(List<HostPort> addresses, @Nullable String since) {}

  private final Executor threads = Threads.unbounded("waker-checks");
  private final Background<ResourceID, Boolean> checks;

  WakerChecks(TenantWakeups wakeups) {
    this.checks = new Background<>(Duration.ofSeconds(30), wakeups::wake);
  }

  boolean allAnswer(TenantControlPlane tenant, List<HostPort> wakers) {
    return poll(tenant, wakers, () -> wakers.stream().allMatch(waker -> answers(waker, tenant)));
  }

  boolean answersAtService(TenantControlPlane tenant, List<HostPort> service) {
    return poll(
        tenant,
        service,
        () ->
            IntStream.range(0, TRIES_AT_SERVICE)
                .anyMatch(attempt -> answers(service.get(attempt % service.size()), tenant)));
  }

  void forget(ResourceID tenant) {
    checks.forget(tenant);
  }

  private boolean poll(TenantControlPlane tenant, List<HostPort> addresses, BooleanSupplier check) {
    Question question =
        new Question(
            addresses, new SleepState(tenant).status().map(SleepStatus::since).orElse(null));
    Supplier<Boolean> work =
        () -> {
          // A failure, unlike a result, is tried again soon.
          if (!check.getAsBoolean()) {
            throw new Blocked("Waiting", "No waker has answered.");
          }
          return true;
        };
    try {
      return checks
          .poll(ResourceID.fromResource(tenant), question, threads, work)
          .map(Background.Attempt::get)
          .orElse(false);
    } catch (Blocked unanswered) {
      return false;
    }
  }

  private static boolean answers(HostPort address, TenantControlPlane tenant) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(address.host(), address.port()), TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket
          .getOutputStream()
          .write(WakerProbe.question(tenant.getMetadata().getUid()).getBytes(UTF_8));
      byte[] answer = socket.getInputStream().readNBytes(WakerProbe.ANSWER.length());
      return new String(answer, UTF_8).equals(WakerProbe.ANSWER);
    } catch (IOException e) {
      return false;
    }
  }
}
