package io.kamaji.model.capi;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.EmptyIfAbsent;
import io.kamaji.json.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a tenant has from its KamajiControlPlane. It is kept in an annotation of the tenant, which,
 * unlike managed fields, comes whole through a move or a restore.
 *
 * @param controlPlane its namespace and name; a tenant in another cluster has no owner to say so
 * @param labels the keys that were copied, and that go when it drops them
 * @param inherited whether Kamaji's provider made the tenant
 * @param seal present while the spec is left as that provider wrote it
 * @param nodePorts the {@code allocateLoadBalancerNodePorts} that was copied, if one was
 */
public record MappingRecord(
    String controlPlane,
    @EmptyIfAbsent List<String> labels,
    @EmptyIfAbsent List<String> annotations,
    boolean inherited,
    @Nullable String seal,
    @Nullable Boolean nodePorts) {

  public static Optional<MappingRecord> of(TenantControlPlane tenant) {
    try {
      return Annotations.on(tenant, Annotations.MAPPED)
          .map(text -> Json.read(Json.parse(text), MappingRecord.class))
          .filter(found -> found.controlPlane() != null);
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
