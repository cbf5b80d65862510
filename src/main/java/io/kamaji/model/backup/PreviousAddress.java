package io.kamaji.model.backup;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Service;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.value.HostPort;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks for the address at which workers and kubeconfigs look for a tenant that was lost. */
public final class PreviousAddress {
  /** Longer than a cloud takes to make a load balancer. */
  private static final Duration LOAD_BALANCER_WAIT = Duration.ofMinutes(5);

  private PreviousAddress() {}

  /** The IP that the original's Service was given, unless its spec fixed the address. */
  public static Optional<String> assignedIp(ArchiveManifest archive, String serviceType) {
    JsonNode service = archive.effectiveSpec().at("/controlPlane/service");
    boolean assigned =
        service.path("serviceType").asText().equals(serviceType)
            && service.path("loadBalancerIP").asText("").isEmpty()
            && archive.spec().at("/networkProfile/address").asText("").isEmpty();
    if (!assigned || archive.endpoint() == null) {
      return Optional.empty();
    }
    return HostPort.parse(archive.endpoint())
        .map(HostPort::host)
        .filter(host -> Addresses.ip(host).isPresent());
  }

  /** Whether a load balancer that was asked for an address seems unable to give it. */
  public static boolean isOverdue(Service service, Instant now) {
    return ControlPlaneService.balancers(service).isEmpty()
        && now.isAfter(
            Instant.parse(service.getMetadata().getCreationTimestamp()).plus(LOAD_BALANCER_WAIT));
  }

  /** What the user must be told, if the address is not known to be the old one. */
  public static Optional<String> notice(@Nullable String previous, @Nullable String present) {
    if (present == null || present.equals(previous)) {
      return Optional.empty();
    }
    return Optional.of(
        (previous == null
                ? "Its address is %s, and the archive does not say what it was.".formatted(present)
                : "Its address is %s, and was %s.".formatted(present, previous))
            + " Workers and kubeconfigs that use another must be given this one.");
  }
}
