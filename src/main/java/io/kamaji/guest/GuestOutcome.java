package io.kamaji.guest;

import io.kamaji.value.GuestPlan.ReadyPods;
import java.util.List;
import java.util.Optional;

/**
 * The result of applying a plan inside a tenant.
 *
 * @param serviceAddresses the cluster IPs that the plan's Services really have
 * @param counted the pods of the DaemonSet that the plan asks about, if it does
 * @param unhealthy the add-ons' objects that exist but are not available
 */
public record GuestOutcome(
    Optional<GuestException> failure,
    List<String> serviceAddresses,
    Optional<ReadyPods> counted,
    List<String> unhealthy) {
  boolean saysTheSameAs(GuestOutcome other) {
    return serviceAddresses.equals(other.serviceAddresses)
        && counted.equals(other.counted)
        && unhealthy.equals(other.unhealthy)
        && failure.map(Throwable::getMessage).equals(other.failure.map(Throwable::getMessage));
  }
}
