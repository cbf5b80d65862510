package io.kamaji.controller.tenant.pass;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Finalizers;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.tenant.TenantStorageState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A tenant at the resource version that the next write to it must name. It is immutable: each write
 * returns the new version, which a {@link Result} carries to the next step. A write that would
 * change nothing is skipped.
 */
public final class CurrentTenant {
  private final TenantControlPlane resource;
  private final ResourceWriter writer;
  private final Cache<TenantControlPlane> cache;

  public CurrentTenant(
      TenantControlPlane resource, ResourceWriter writer, Cache<TenantControlPlane> cache) {
    this.resource = resource;
    this.writer = writer;
    this.cache = cache;
  }

  public TenantControlPlane resource() {
    return resource;
  }

  public ResourceID id() {
    return ResourceID.fromResource(resource);
  }

  /** The tenant after a write that was made without this class. */
  public CurrentTenant after(TenantControlPlane written) {
    return new CurrentTenant(written, writer, cache);
  }

  /** Sets the annotation, or removes it if there is no value. */
  public CurrentTenant annotate(String key, Optional<String> value) {
    return after(writer.annotate(resource, key, value, cache));
  }

  /** Sets the annotation to {@code true}, or removes it. */
  public CurrentTenant flag(String key, boolean set) {
    return annotate(key, set ? Optional.of("true") : Optional.empty());
  }

  /** Adds the annotations, and the operator's finalizer if it is missing. */
  public CurrentTenant record(Map<String, String> annotations) {
    return after(writer.mark(resource, Finalizers.TENANT, annotations, cache));
  }

  /** Records stores before they are first written to, so that a deletion cleans them up. */
  public CurrentTenant recordStores(List<String> stores) {
    return record(new TenantStorageState(resource).annotationClaiming(stores));
  }

  /** Removes the finalizer and the annotation. */
  public CurrentTenant remove(String finalizer, String annotation) {
    return after(writer.unmark(resource, finalizer, annotation, cache));
  }

  public void event(boolean warning, String reason, String message) {
    writer.event(resource, warning, reason, message);
  }
}
