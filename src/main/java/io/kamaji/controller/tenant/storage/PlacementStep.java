package io.kamaji.controller.tenant.storage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.json.Json;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.SpecRules;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses a DataStore by {@code spec.dataStoreSelector} and writes it to {@code spec.dataStore}.
 * That field cannot be unset, so a tenant is placed only once.
 */
@Singleton
public record PlacementStep(
    StoreReservations reservations, KubernetesClient client, Caches caches, Settings settings) {
  private static final String DENIED = "denied the request: ";

  /** The value is the tenant with its store, if one had to be chosen. */
  public Result<Tenant> ensure(CurrentTenant current, Tenant tenant) {
    Optional<LabelSelector> selector = tenant.storageState().selector();
    if (tenant.storageState().boundOrRequestedStore().isPresent()) {
      return Result.done(current, tenant);
    }
    if (selector.isEmpty()) {
      return inDefaultStore(current, tenant);
    }
    Map<String, String> refused = new HashMap<>();
    while (true) {
      String store = reservations.choose(current.resource(), selector.get(), refused);
      try {
        CurrentTenant placed = current.after(setDataStore(current.resource(), store));
        placed.event(
            false,
            "Placed",
            "Chose DataStore "
                + store
                + ", the match of spec.dataStoreSelector with the fewest tenants.");
        return revalidated(placed, tenant);
      } catch (KubernetesClientException e) {
        // The webhook checks more than the selector does, for example that the schema is free in
        // that store. If it denies this one, the next best is tried.
        String answer = ApiErrors.describe(e);
        if (!answer.contains(DENIED)) {
          throw e;
        }
        refused.put(store, answer.substring(answer.indexOf(DENIED) + DENIED.length()));
      }
    }
  }

  /** Admission names no store for a tenant of a class, since the class may have a selector. */
  private Result<Tenant> inDefaultStore(CurrentTenant current, Tenant tenant) {
    Optional<String> store = settings.defaultDataStore();
    if (store.isEmpty() || current.resource().className().isEmpty()) {
      return Result.done(current, tenant);
    }
    return revalidated(current.after(setDataStore(current.resource(), store.get())), tenant);
  }

  private static Result<Tenant> revalidated(CurrentTenant placed, Tenant before) {
    return Result.done(placed, placed.resource())
        .thenApply(resource -> SpecRules.validate(resource, before.shared()));
  }

  private TenantControlPlane setDataStore(TenantControlPlane tenant, String store) {
    ObjectNode patch = Json.object();
    patch.putObject("spec").put("dataStore", store);
    return caches.tenants.remember(ResourceWriter.merge(client, tenant, patch));
  }
}
