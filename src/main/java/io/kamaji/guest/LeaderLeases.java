package io.kamaji.guest;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.json.Json;
import io.kamaji.value.HeldLease;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/**
 * Reads and deletes the Leases by which a tenant's controller managers and schedulers elect a
 * leader.
 */
@Singleton
public record LeaderLeases(GuestOperations visits) {
  private static final String PATH = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/";

  /** The Lease, if it exists and somebody holds it. */
  public Optional<HeldLease> find(GuestAccess access, String name) {
    JsonNode lease =
        visits.withClient(
            access,
            client ->
                GuestOperations.await(
                    GuestClient.orIfGone(
                        client.read(PATH + name, "read Lease " + name), Json.object())));
    String holder = GuestOperations.name(lease.at("/spec/holderIdentity"));
    try {
      return Optional.of(
              new HeldLease(
                  name,
                  holder,
                  Instant.parse(lease.at("/spec/renewTime").asText()),
                  GuestOperations.name(lease.at("/metadata/resourceVersion"))))
          .filter(unused -> !holder.isEmpty());
    } catch (DateTimeParseException neverRenewed) {
      return Optional.empty();
    }
  }

  /** Throws if the Lease has changed since it was read. */
  public void delete(GuestAccess access, HeldLease lease) {
    visits.withClient(
        access,
        client ->
            GuestOperations.await(
                client.deleteAt(
                    PATH + lease.name(), lease.resourceVersion(), "delete Lease " + lease.name())));
  }
}
