package io.kamaji.guest;

import java.util.List;
import java.util.Optional;

/**
 * The result of applying a plan inside a tenant.
 *
 * @param serviceAddresses the cluster IPs that the plan's Services really have
 */
public record GuestOutcome(Optional<GuestException> failure, List<String> serviceAddresses) {
  boolean saysTheSameAs(GuestOutcome other) {
    return serviceAddresses.equals(other.serviceAddresses)
        && failure.map(Throwable::getMessage).equals(other.failure.map(Throwable::getMessage));
  }
}
