package io.kamaji.webhook;

import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.tenant.CachedSecrets;
import io.kamaji.controller.shared.tenant.TenantClasses;
import io.kamaji.json.Json;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.fleet.ClassAccess;
import io.kamaji.model.fleet.ClassRules;
import io.kamaji.model.fleet.Protection;
import io.kamaji.model.preflight.Preflight;
import io.kamaji.model.tenant.Adoption;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** Checks TenantClasses, and the class that a tenant names or gets by default. */
@Singleton
record ClassAdmission(TenantClasses classes, Caches caches, Clock clock) {
  static final String PATH = "/validate-kamaji-clastix-io-v1alpha1-tenantclass";

  private static final String FIELD = "spec.className";

  Review.Response validate(Review.Request request) {
    if (!request.object().isObject()) {
      return validateDeletion(request);
    }
    try {
      if (!request.keepsSpec()) {
        request.checkSize();
        ClassRules.check(Json.read(request.object(), TenantClass.class));
      }
      return request.allow(List.of());
    } catch (InvalidField e) {
      return request.deny(e.getMessage());
    }
  }

  /** The class of a tenant that is being created, if it has one and that exists. */
  Optional<TenantClass> classOf(TenantControlPlane tenant) {
    if (tenant.getSpec().className() != null) {
      return tenant
          .className()
          .flatMap(classes::find)
          .filter(found -> Unreadable.in(found).isEmpty());
    }
    return hasRunBefore(tenant)
        ? Optional.empty()
        : classes.defaultFor(tenant.getMetadata().getNamespace());
  }

  /**
   * The tenant as it will be once it has the class that it newly names. Throws {@link
   * InvalidField}. A tenant that has not been bound before may name a class that is still to come.
   */
  TenantControlPlane bind(Optional<TenantControlPlane> old, TenantControlPlane tenant) {
    if (!tenant.awaitsClass()) {
      return tenant;
    }
    String name = tenant.className().orElseThrow();
    TenantClass named = classes.find(name).orElse(null);
    if (named == null) {
      if (old.filter(stored -> !stored.awaitsClass()).isPresent()) {
        throw new InvalidField(FIELD, "TenantClass \"" + name + "\" does not exist");
      }
      return tenant;
    }
    Optional<String> objection =
        classes.accessOf(tenant.getMetadata().getNamespace()).objectionTo(named);
    if (objection.isPresent()) {
      throw new InvalidField(FIELD, objection.get());
    }
    return tenant.with(ClassAccess.firstBinding(named, clock.instant()));
  }

  /** Checks what the CRD cannot, since it does not see what a class gives. */
  static void checkUpdate(TenantControlPlane old, Tenant tenant) {
    if (old.getSpec() != null
        && (old.className().isPresent() || tenant.resource().className().isPresent())) {
      // Of a class that is still to come nothing is known, so the check is left to the binding.
      if (!tenant.resource().awaitsClass()) {
        Protection.keep(old, tenant.resource());
      } else {
        Protection.keep(old.writtenSpec(), tenant.resource().writtenSpec());
      }
      if (!old.awaitsClass()) {
        ClassRules.keepServiceType(old, tenant);
      }
    }
  }

  private Review.Response validateDeletion(Review.Request request) {
    Optional<String> name = Optional.of(request.oldTree().at("/metadata/name").asText());
    return caches.tenants.values().anyMatch(tenant -> tenant.className().equals(name))
        ? request.deny(
            "tenants have this class; list them with: kubectl kamaji list -A --class " + name.get())
        : request.allow(List.of());
  }

  /**
   * Secrets count only if no tenant has their name, so that a forged review cannot tell from the
   * answer whether one exists.
   */
  private boolean hasRunBefore(TenantControlPlane tenant) {
    return Preflight.isRestored(tenant)
        || new Adoption(tenant).time().isPresent()
        || (caches.tenants.findNamesake(tenant).isEmpty()
            && CachedSecrets.find(caches, tenant, TenantSecret.DATASTORE_CONFIG).isPresent());
  }
}
