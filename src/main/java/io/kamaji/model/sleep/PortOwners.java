package io.kamaji.model.sleep;

import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which tenant has which of the wakers' ports. The operator and the wakers agree by this. */
public final class PortOwners {
  /** Below the ports that Linux gives to outgoing connections. */
  private static final int FIRST = 20_000;

  private static final int COUNT = 10_000;

  private PortOwners() {}

  public static Stream<Integer> all() {
    return IntStream.range(FIRST, FIRST + COUNT).boxed();
  }

  public static Optional<Integer> claimedBy(TenantControlPlane tenant) {
    return Optional.ofNullable(tenant.statusOrEmpty().sleep())
        .map(SleepStatus::wakerPort)
        .filter(port -> port >= FIRST && port < FIRST + COUNT);
  }

  /** A tenant that was restored with its status may name another's port. The older one keeps it. */
  public static Map<Integer, TenantControlPlane> among(Stream<TenantControlPlane> tenants) {
    Comparator<TenantControlPlane> byAge =
        Comparator.comparing(
                (TenantControlPlane tenant) -> tenant.getMetadata().getCreationTimestamp())
            .thenComparing(tenant -> tenant.getMetadata().getUid());
    Map<Integer, TenantControlPlane> owners = new HashMap<>();
    tenants.forEach(
        tenant ->
            claimedBy(tenant)
                .ifPresent(port -> owners.merge(port, tenant, BinaryOperator.minBy(byAge))));
    return owners;
  }
}
