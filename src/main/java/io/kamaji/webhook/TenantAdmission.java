package io.kamaji.webhook;

import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Annotations;
import io.kamaji.api.PatchOperation;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.gateway.TlsRoute;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.config.Settings;
import io.kamaji.json.Json;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.fleet.ClassBackups;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.preflight.Preflight;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.ChangeRules;
import io.kamaji.model.validation.Defaults;
import io.kamaji.model.validation.ManifestReplacement;
import io.kamaji.model.validation.SharedAddressRules;
import io.kamaji.model.validation.SpecRules;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Defaults and checks a TenantControlPlane: the pure rules, then those that need the cluster.
 *
 * <p>Anyone who reaches the port can post a review. So an answer draws on a stored tenant's objects
 * only if the review has that tenant's UID, and never on those of another tenant.
 */
@Singleton
final class TenantAdmission {

  private final KubernetesClient client;
  private final Caches caches;
  private final Settings settings;
  private final StorageAdmission storage;
  private final PlacementAdmission placement;
  private final DeploymentDryRun dryRun;
  private final ClassAdmission classes;

  TenantAdmission(
      KubernetesClient client,
      Caches caches,
      Settings settings,
      StorageAdmission storage,
      PlacementAdmission placement,
      ClassAdmission classes) {
    this.classes = classes;
    this.storage = storage;
    this.placement = placement;
    this.dryRun = new DeploymentDryRun(client, settings, storage);
    this.client = client;
    this.caches = caches;
    this.settings = settings;
  }

  Review.Response mutate(Review.Request request) {
    // The API server validates the schema after this hook, and has the better message for a missing
    // or mistyped field.
    TenantControlPlane tenant = request.tenant();
    TenantSpec spec = tenant.writtenSpec();
    if (request.old(TenantControlPlane.class).isPresent() || spec == null) {
      return request.allow(List.of());
    }
    Optional<TenantClass> tenantClass = classes.classOf(tenant);
    boolean hasClass = tenantClass.isPresent() || tenant.className().isPresent();
    List<PatchOperation> patch =
        new ArrayList<>(
            Defaults.classAndExposure(
                Json.tree(tenant), tenantClass, settings.sharedAddress().gateway().isPresent()));
    try {
      patch.addAll(Defaults.patch(spec, settings.defaultDataStore().filter(unused -> !hasClass)));
    } catch (InvalidField e) {
      // Validation follows, and names the field.
    }
    return request.patch(patch);
  }

  static Review.Response completeReplacement(Review.Request request) {
    return request.patch(
        request
            .old(TenantControlPlane.class)
            .map(stored -> new ManifestReplacement(stored, request.tenant()).patch())
            .orElse(List.of()));
  }

  Review.Response validate(Review.Request request) {
    TenantControlPlane resource = request.tenant();
    Optional<TenantControlPlane> old = request.old(TenantControlPlane.class);
    if (resource.isMarkedForDeletion() || request.keepsSpec()) {
      return request.allow(List.of());
    }
    try {
      request.checkSize();
      Tenant tenant = SpecRules.validate(classes.bind(old, resource), settings.sharedAddress());
      old.ifPresent(before -> ClassAdmission.checkUpdate(before, tenant));
      SharedAddressRules.requireHost(tenant);
      boolean isStored = isStored(resource);
      old.ifPresentOrElse(
          before ->
              ChangeRules.checkUpdate(
                  before, tenant, isStored ? caches.podsOf(resource) : List.of()),
          () -> ChangeRules.checkCreate(tenant));
      Optional<TenantSpec> before = old.map(TenantControlPlane::getSpec);
      SharedAddressRules.refuseOthersHosts(before, tenant);
      placement.check(old, tenant);
      List<String> warnings = new ArrayList<>(Preflight.check(old, tenant));
      dryRun.check(old, tenant);
      if (tenant.gateway().isPresent() && before.filter(TenantSpec::mayHaveRoutes).isEmpty()) {
        checkGatewayApi(tenant.usesOperatorsGateway() ? "sharedAddress" : "gateway");
      }
      warnings.addAll(ChangeRules.warnings(tenant));
      if (tenant.resource().awaitsClass()) {
        warnings.add("spec.className: no such TenantClass exists yet, so the tenant waits for it");
      }
      old.flatMap(stored -> new ClassBackups(tenant).warningOnChangeFrom(stored))
          .ifPresent(warnings::add);
      warnings.addAll(storage.check(before, tenant, isStored));
      old.ifPresent(stored -> warnings.addAll(delayWarnings(stored, tenant)));
      return request.allow(warnings);
    } catch (InvalidField e) {
      return request.deny(e.getMessage());
    }
  }

  private boolean isStored(TenantControlPlane resource) {
    ObjectMeta metadata = resource.getMetadata();
    return caches
        .tenants
        .find(metadata.getNamespace(), metadata.getName())
        .filter(stored -> stored.getMetadata().getUid().equals(metadata.getUid()))
        .isPresent();
  }

  /**
   * Warns of edits that must wait for another operation. They are accepted, since they take effect
   * once that operation ends.
   */
  private List<String> delayWarnings(TenantControlPlane stored, Tenant edited) {
    TenantSpec before = stored.getSpec();
    if (before == null) {
      return List.of();
    }
    TenantMode mode =
        TenantMode.of(stored, caches.deploymentOf(stored), Annotations.isPaused(stored));
    List<String> warnings = new ArrayList<>();
    if (!before.kubernetes().version().equals(edited.spec().kubernetes().version())) {
      mode.objectionTo(Operation.UPGRADE)
          .ifPresent(cause -> warnings.add("spec.kubernetes.version: " + cause));
    }
    if (Migration.wantedTarget(edited.resource()).isPresent()
        && mode.activity() != TenantMode.Activity.MIGRATION_FAILED
        && !Objects.equals(before.dataStore(), edited.spec().dataStore())) {
      mode.objectionTo(Operation.MIGRATE)
          .ifPresent(cause -> warnings.add("spec.dataStore: " + cause));
    }
    return warnings;
  }

  private void checkGatewayApi(String field) {
    if (TlsRoute.VERSIONS.stream().map(TlsRoute::of).noneMatch(this::isServed)) {
      throw new InvalidField(
          "spec.controlPlane." + field,
          "the Gateway API is not available in this cluster; install CRDs that serve TLSRoute in"
              + " gateway.networking.k8s.io/v1 or v1alpha2");
    }
  }

  private boolean isServed(HasMetadata object) {
    APIResourceList served = client.getApiResources(object.getApiVersion());
    return served != null
        && served.getResources().stream().anyMatch(kind -> kind.getKind().equals(object.getKind()));
  }
}
