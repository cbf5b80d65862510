package io.kamaji.model.view;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.tenant.ResourcesStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.json.Json;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.CertificateFormat;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreUsage;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code kubectl kamaji status} knows of a tenant. Its fields are that command's JSON.
 *
 * @param unreadable what the user may not read, and is therefore left out
 */
public record TenantReport(
    String namespace,
    String name,
    String state,
    @Nullable String version,
    @Nullable String endpoint,
    @Nullable Obstacle blockedBy,
    List<Condition> conditions,
    List<Expiry> certificates,
    @Nullable Store dataStore,
    @Nullable FromClass tenantClass,
    List<String> unreadable) {

  public static final String NOT_YET_SEEN = "NotYetSeen";

  /** The tenant's class, and the spec that results from it. */
  public record FromClass(String name, String revision, TenantSpec spec) {}

  /** Why the tenant is not Ready. */
  public record Obstacle(String reason, String message) {}

  /** The first certificate of a Secret to expire. */
  public record Expiry(String secret, String notAfter) {
    public static Optional<Expiry> of(TenantSecret kind, Secret secret) {
      return kind.certificateFormat()
          .orElse(CertificateFormat.X509)
          .expiry(SecretData.of(secret))
          .map(time -> new Expiry(secret.getMetadata().getName(), time.toString()));
    }
  }

  public record Store(
      String name,
      @Nullable String driver,
      @Nullable Long keys,
      @Nullable Long bytes,
      List<Condition> conditions) {}

  public static TenantReport of(
      TenantControlPlane tenant,
      List<Expiry> certificates,
      Optional<DataStore> store,
      List<String> unreadable) {
    TenantStatus status = tenant.statusOrEmpty();
    Optional<TenantStatus.Storage> storage = Optional.ofNullable(status.storage());
    String driver = storage.map(TenantStatus.Storage::driver).orElse(null);
    Long keys = storage.map(TenantStatus.Storage::usage).map(StoreUsage::keys).orElse(null);
    Long bytes = storage.map(TenantStatus.Storage::usage).map(StoreUsage::bytes).orElse(null);
    List<Condition> ofStore =
        store.map(DataStore::getStatus).map(DataStoreStatus::conditions).orElse(List.of());
    Optional<Store> dataStore =
        new TenantStorageState(tenant)
            .boundOrRequestedStore()
            .map(name -> new Store(name, driver, keys, bytes, ofStore));
    return new TenantReport(
        tenant.getMetadata().getNamespace(),
        tenant.getMetadata().getName(),
        status.state().map(state -> Json.tree(state).asText()).orElse("Unknown"),
        status.version().map(ResourcesStatus.VersionStatus::version).orElse(null),
        status.controlPlaneEndpoint(),
        obstacle(tenant).orElse(null),
        status.conditions(),
        certificates,
        dataStore.orElse(null),
        tenant
            .binding()
            .map(binding -> new FromClass(binding.name(), binding.revision(), tenant.getSpec()))
            .orElse(null),
        unreadable);
  }

  public static Optional<Obstacle> obstacle(TenantControlPlane tenant) {
    if (Annotations.isPaused(tenant)) {
      return Optional.of(
          new Obstacle(
              "Paused",
              "The operator leaves it alone while it has the annotation "
                  + Annotations.PAUSED
                  + "."));
    }
    Long generation = tenant.getMetadata().getGeneration();
    Optional<Condition> ready =
        Conditions.find(tenant.statusOrEmpty().conditions(), Stage.READY)
            .filter(condition -> Objects.equals(condition.getObservedGeneration(), generation));
    if (ready.isEmpty()) {
      return Optional.of(
          new Obstacle(
              NOT_YET_SEEN,
              "No operator has reported on the present spec. If this lasts, check that the operator"
                  + " runs."));
    }
    return ready
        .map(Verdict::of)
        .filter(verdict -> !verdict.holds())
        .map(verdict -> new Obstacle(verdict.reason(), verdict.message()));
  }
}
