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
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a tenant's status and annotations record of its data and keys. It works without a valid
 * spec, because deletion must.
 *
 * <p>A tenant has one <em>main</em> store. It can also have a claim in the stores of its overrides,
 * in the target of a migration, and in former main stores that keep a read-only copy. Deletion must
 * visit {@link #requiredStores} and {@link #otherClaimedStores}; no other list is complete.
 */
public record TenantStorageState(TenantControlPlane resource) {
  private static final Pattern SAFE_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,62}");

  /** Whether root keys were ever issued. A missing one is then reported, and never replaced. */
  public boolean hasKeys() {
    TenantStatus.Certificates certificates = resource.statusOrEmpty().certificates();
    return Annotations.on(resource, Annotations.CA_FINGERPRINT).isPresent()
        || (certificates != null && certificates.sa() != null);
  }

  /** Whether a store that does not know the tenant must be the wrong one, or have lost its data. */
  public boolean expectsData() {
    return recordedNames().isPresent()
        && !OneTimeApproval.pendingOn(resource).contains(OneTimeApproval.START_EMPTY)
        && restore().isEmpty();
  }

  /** Whether an API server has written to the tenant's schema. Without status, annotations tell. */
  public boolean hasServed() {
    return provisionedNames().isPresent()
        ? resource.wasConfigured()
        : recordedNames().isPresent()
            && Annotations.on(resource, Annotations.HIGHEST_STARTED_VERSION).isPresent();
  }

  /** The TenantRestore that keeps the pods stopped. Meanwhile the data may be partial or absent. */
  public Optional<String> restore() {
    return Annotations.on(resource, Annotations.RESTORING);
  }

  /**
   * The main store as an operator recorded it, never as the spec asks for it. That is the store in
   * status or, if a backup dropped status during a migration, the migration's source.
   */
  public Optional<String> boundStore() {
    Optional<String> inStatus = storage().flatMap(storage -> Text.given(storage.dataStoreName()));
    return inStatus.isPresent() || recordedNames().isEmpty()
        ? inStatus
        : Annotations.on(resource, Annotations.MIGRATING_FROM).flatMap(Text::given);
  }

  /** The main store to connect to. For a new tenant it is the spec's, which holds nothing yet. */
  public Optional<String> boundOrRequestedStore() {
    return boundStore().or(this::requestedStore);
  }

  /** The store that the spec names, or the one to which a drain has sent the tenant's data. */
  public Optional<String> requestedStore() {
    return redirect()
        .map(Redirect::to)
        .or(() -> spec().flatMap(spec -> Text.given(spec.dataStore())));
  }

  /** A new tenant has not been drained, whatever manifest it was copied from. */
  public Optional<Redirect> redirect() {
    return Redirect.on(resource).filter(unused -> recordedNames().isPresent());
  }

  /**
   * The main store, but only if it may hold the tenant's data. The spec's store counts for a tenant
   * that came from a backup with recorded names and no status, and not for a new tenant.
   */
  public Optional<String> mainStoreWithData() {
    return recordedNames().isPresent() ? boundOrRequestedStore() : boundStore();
  }

  /**
   * The stores that must outlive the tenant: {@link #mainStoreWithData}, the overrides in the spec,
   * and both ends of a running migration. A store that only keeps a copy is not among them, and a
   * new tenant has none.
   */
  public List<String> requiredStores() {
    if (mainStoreWithData().isEmpty()) {
      return List.of();
    }
    return Stream.of(
            mainStoreWithData().stream().toList(), requestedOverrideStores(), migrationStores())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  /**
   * The stores that the pods read and write: the bound store and the overrides that are already
   * claimed. Unlike {@link #requiredStores}, it lacks a migration's other end, and is empty until
   * status shows a schema.
   */
  public List<String> storesUsedByPods() {
    if (provisionedNames().isEmpty()) {
      return List.of();
    }
    Stream<String> overrides =
        Stream.concat(
                requestedOverrideStores().stream(),
                // The pods keep an override that is taken out of the spec of a paused tenant.
                storage().stream().flatMap(storage -> storage.overrideDataStores().stream()))
            .filter(otherClaimedStores()::contains);
    return Stream.concat(boundStore().stream(), overrides).distinct().toList();
  }

  /**
   * Every store but the bound one in which the tenant may have a claim, whether or not it still
   * uses that store: present and former overrides, and the other ends of its migrations.
   */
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

  /** The annotation that adds stores to {@link #otherClaimedStores}. Write it before using them. */
  public Map<String, String> annotationClaiming(List<String> moreStores) {
    Set<String> all = new TreeSet<>(otherClaimedStores());
    all.addAll(moreStores);
    return moreStores.isEmpty()
        ? Map.of()
        : Map.of(Annotations.OTHER_DATASTORES, String.join(",", all));
  }

  /** The stores in which the tenant has a claim that it no longer uses. */
  public List<String> formerStores() {
    List<String> required = requiredStores();
    return otherClaimedStores().stream().filter(name -> !required.contains(name)).toList();
  }

  /** The stores that {@code spec.dataStoreOverrides} names, each once, claimed or not. */
  public List<String> requestedOverrideStores() {
    return spec().stream()
        .flatMap(spec -> spec.dataStoreOverrides().stream())
        .flatMap(override -> Text.given(override.dataStore()).stream())
        .distinct()
        .toList();
  }

  /** The source and the target of a running migration; otherwise empty. */
  public List<String> migrationStores() {
    return migration()
        .filter(move -> move.phase().isUnderWay())
        .map(move -> List.of(move.source(), move.target()))
        .orElse(List.of());
  }

  public Optional<LabelSelector> selector() {
    return spec().map(TenantSpec::dataStoreSelector);
  }

  public Optional<MigrationStatus> migration() {
    return storage().map(TenantStatus.Storage::migration);
  }

  /** The schema and user in status. Only an operator writes status, so these can be trusted. */
  public Optional<StoreNames> provisionedNames() {
    return storage()
        .map(TenantStatus.Storage::setup)
        .flatMap(setup -> names(Text.given(setup.schema()), Text.given(setup.user())));
  }

  /**
   * The schema and user in status or, since backups drop status, in annotations, which a user can
   * also write. A tenant that has them is never treated as new.
   */
  public Optional<StoreNames> recordedNames() {
    Optional<String> schema = Annotations.on(resource, Annotations.DATASTORE_SCHEMA);
    Optional<String> user = Annotations.on(resource, Annotations.DATASTORE_USER);
    return provisionedNames().or(() -> names(schema, user));
  }

  /**
   * Why a new tenant may not have this schema or user. A '/' is refused so that one tenant's etcd
   * prefix can never lie inside another's.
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
