package io.kamaji.model.capi;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.EmptyIfAbsent;
import io.kamaji.json.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The record of what a KamajiControlPlane has copied to its tenant. It is kept in an annotation of
 * the tenant, because managed fields do not survive a move or a restore.
 *
 * @param controlPlane its namespace and name, since a tenant in another cluster has no owner
 * @param labels the keys that were copied, so that they can be removed when the control plane drops
 *     them
 * @param inherited whether Kamaji's provider created the tenant
 * @param seal present while the spec is left as that provider wrote it; see {@link Takeover}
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
