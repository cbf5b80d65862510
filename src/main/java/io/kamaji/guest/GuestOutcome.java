package io.kamaji.guest;

import io.kamaji.value.GuestPlan.ReadyPods;
import java.util.List;
import java.util.Optional;

/**
 * The result of applying a plan inside a tenant.
 *
 * @param serviceAddresses the cluster IPs that the plan's Services really have
 * @param counted the pods of the DaemonSet that the plan asks about, if it does
 */
public record GuestOutcome(
    Optional<GuestException> failure, List<String> serviceAddresses, Optional<ReadyPods> counted) {
  boolean saysTheSameAs(GuestOutcome other) {
    return serviceAddresses.equals(other.serviceAddresses)
        && counted.equals(other.counted)
        && failure.map(Throwable::getMessage).equals(other.failure.map(Throwable::getMessage));
  }
}
