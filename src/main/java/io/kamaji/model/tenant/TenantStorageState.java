package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.model.condition.Text;
import io.kamaji.value.StoreNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a tenant already has. It needs no valid spec, since deletion must work without one. */
public record TenantStorageState(TenantControlPlane resource) {
  private static final Pattern SAFE_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,62}");

  /** Whether keys were ever issued, after which a missing one is reported and not replaced. */
  public boolean hasKeys() {
    TenantStatus.Certificates certificates = resource.statusOrEmpty().certificates();
    return Annotations.on(resource, Annotations.CA_FINGERPRINT).isPresent()
        || (certificates != null && certificates.sa() != null);
  }

  /** The store that may hold data of this tenant, else the one that it asks for. */
  public Optional<String> boundOrRequestedStore() {
    return boundStore().or(() -> spec().flatMap(spec -> Text.given(spec.dataStore())));
  }

  /**
   * The store that must outlive the tenant; a restored one has its data there before any status.
   */
  public Optional<String> mainStoreWithData() {
    return recordedNames().isPresent() ? boundOrRequestedStore() : boundStore();
  }

  /** Whether a store that has never heard of the tenant is the wrong one, or has lost its data. */
  public boolean expectsData() {
    return recordedNames().isPresent()
        && !OneTimeApproval.pendingOn(resource).contains(OneTimeApproval.START_EMPTY)
        && restore().isEmpty();
  }

  /** Whether an API server has written to its schema. After a restore only an annotation tells. */
  public boolean hasServed() {
    return provisionedNames().isPresent()
        ? resource.statusOrEmpty().kubeadmPhase() != null
        : recordedNames().isPresent()
            && Annotations.on(resource, Annotations.HIGHEST_STARTED_VERSION).isPresent();
  }

  /** The restore that holds the tenant, whose data may then be anything. */
  public Optional<String> restore() {
    return Annotations.on(resource, Annotations.RESTORING);
  }

  /** A tenant that is restored in the middle of a migration has its data in the source. */
  public Optional<String> boundStore() {
    return storage()
        .flatMap(storage -> Text.given(storage.dataStoreName()))
        .or(
            () ->
                Annotations.on(resource, Annotations.MIGRATING_FROM)
                    .flatMap(Text::given)
                    .filter(unused -> recordedNames().isPresent()));
  }

  /** Every store besides its own in which the tenant may have a claim. */
  public List<String> otherClaimedStores() {
    return Stream.concat(
            storage().stream().flatMap(storage -> storage.otherDataStores().stream()),
            Annotations.on(resource, Annotations.OTHER_DATASTORES).stream()
                .flatMap(names -> Stream.of(names.split(","))))
        .filter(name -> !name.isEmpty() && !boundStore().equals(Optional.of(name)))
        .distinct()
        .sorted()
        .toList();
  }

  /** The annotation to write before these stores are touched, so that deletion finds them. */
  public Map<String, String> annotationClaiming(List<String> moreStores) {
    return moreStores.isEmpty()
        ? Map.of()
        : Map.of(
            Annotations.OTHER_DATASTORES,
            Stream.concat(otherClaimedStores().stream(), moreStores.stream())
                .distinct()
                .sorted()
                .collect(Collectors.joining(",")));
  }

  /**
   * Its own store, its overrides, and both ends of a migration; not those that only keep a copy.
   */
  public List<String> requiredStores() {
    Stream<String> overrides =
        spec().stream()
            .flatMap(spec -> spec.dataStoreOverrides().stream())
            .flatMap(override -> Text.given(override.dataStore()).stream());
    Stream<String> ends =
        migration().filter(move -> move.phase().isUnderWay()).stream()
            .flatMap(move -> Stream.of(move.source(), move.target()));
    return mainStoreWithData()
        .map(
            own ->
                Stream.of(Stream.of(own), overrides, ends)
                    .flatMap(names -> names)
                    .distinct()
                    .toList())
        .orElse(List.of());
  }

  /** Where the pods of a provisioned tenant read and write: its own store, and its overrides. */
  public List<String> storesUsedByPods() {
    Stream<String> overrides =
        spec().stream()
            .flatMap(spec -> spec.dataStoreOverrides().stream())
            .flatMap(override -> Text.given(override.dataStore()).stream())
            .filter(otherClaimedStores()::contains);
    return provisionedNames().isEmpty()
        ? List.of()
        : Stream.concat(boundStore().stream(), overrides).distinct().toList();
  }

  public Optional<LabelSelector> selector() {
    return spec().map(TenantSpec::dataStoreSelector);
  }

  public Optional<MigrationStatus> migration() {
    return storage().map(TenantStatus.Storage::migration);
  }

  /** The names in status, which only an operator writes. */
  public Optional<StoreNames> provisionedNames() {
    return storage()
        .map(TenantStatus.Storage::setup)
        .flatMap(setup -> names(Text.given(setup.schema()), Text.given(setup.user())));
  }

  /** The names that the tenant has had; with them it is never treated as new. */
  public Optional<StoreNames> recordedNames() {
    return provisionedNames()
        .or(
            () ->
                names(
                    Annotations.on(resource, Annotations.DATASTORE_SCHEMA),
                    Annotations.on(resource, Annotations.DATASTORE_USER)));
  }

  /**
   * Why a new tenant may not have this schema or user. With no '/', no prefix lies inside another.
   */
  public static Optional<String> objectionToName(String name) {
    if (!SAFE_NAME.matcher(name).matches()) {
      return Optional.of(
          "must be 1 to 63 letters, digits, '_', '.' or '-', starting with a letter or digit");
    }
    return name.equals("root")
        ? Optional.of("must not be root, which is the store's administrator")
        : Optional.empty();
  }

  private static Optional<StoreNames> names(Optional<String> schema, Optional<String> user) {
    return schema.flatMap(found -> user.map(name -> new StoreNames(found, name)));
  }

  private Optional<TenantStatus.Storage> storage() {
    return Optional.ofNullable(resource.statusOrEmpty().storage());
  }

  private Optional<TenantSpec> spec() {
    return Optional.ofNullable(resource.getSpec());
  }
}
