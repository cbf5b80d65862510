package io.kamaji.controller.shared.tenant;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.model.fleet.ClassAccess;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;

/** Reads classes live, since one is often applied just before its first tenant. */
@Singleton
public record TenantClasses(KubernetesClient client, Caches caches) {
  public static final String WAITING = "WaitingForClass";

  public Optional<TenantClass> find(String name) {
    return Optional.of(name)
        .filter(Text::isDnsName)
        .map(found -> client.resources(TenantClass.class).withName(found).get());
  }

  /**
   * The class that a tenant names. Throws {@link Blocked} unless it exists and takes that tenant.
   */
  public TenantClass require(TenantControlPlane tenant) {
    String name = tenant.className().orElseThrow();
    TenantClass wanted =
        find(name)
            .orElseThrow(
                () ->
                    new Blocked(
                        WAITING, "Waiting for TenantClass " + name + ", which does not exist."));
    Optional<String> objection = accessOf(tenant.getMetadata().getNamespace()).objectionTo(wanted);
    if (objection.isPresent()) {
      throw new Blocked(WAITING, "The tenant waits, since " + objection.get() + ".");
    }
    return wanted;
  }

  public Optional<TenantClass> defaultFor(String namespace) {
    try {
      return accessOf(namespace)
          .defaultAmong(client.resources(TenantClass.class).list().getItems());
    } catch (KubernetesClientException e) {
      // A cluster whose CRDs are from before this kind has no classes.
      if (ApiErrors.isGone(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Whether a bound tenant's class still selects its namespace. Every pass may ask, so this uses
   * the cache.
   */
  public boolean isStillFor(TenantControlPlane tenant) {
    return tenant
        .className()
        .flatMap(name -> caches.classes.find(null, name).or(() -> find(name)))
        .filter(found -> Unreadable.in(found).isEmpty())
        .filter(accessOf(tenant.getMetadata().getNamespace())::isSelectedBy)
        .isPresent();
  }

  public ClassAccess accessOf(String namespace) {
    return new ClassAccess(
        namespace,
        () ->
            Optional.ofNullable(client.namespaces().withName(namespace).get())
                .map(found -> found.getMetadata().getLabels())
                .orElse(Map.of()));
  }
}
