package io.kamaji.model.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.fleet.ClassSpec;
import io.kamaji.api.fleet.ClassStatus.Revision;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.ClassTemplate;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.api.tenant.TenantStatus.ClassBinding;
import io.kamaji.api.tenant.TenantStatus.Trial;
import io.kamaji.config.SharedAddressDefaults;
import io.kamaji.json.DeclaredDefaults;
import io.kamaji.json.Json;
import io.kamaji.json.Unreadable;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.preflight.Preflight;
import io.kamaji.model.schedule.Cron;
import io.kamaji.model.schedule.WaveTimes;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.SleepState;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.ChangeRules;
import io.kamaji.model.validation.SharedAddressRules;
import io.kamaji.model.validation.SpecRules;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rules for a class, and for what it does to a tenant. Each throws {@link InvalidField}. */
public final class ClassRules {
  private static final String TEMPLATE = "spec.template.";

  /** Stands for every tenant that sets nothing of its own. */
  private static final String BARE_TENANT =
      """
      {"metadata": {"name": "tenant", "namespace": "default", "uid": ""},
       "spec": {"className": "class", "kubernetes": {"version": "v1.%d.0"}, "networkProfile": {"address": "192.0.2.1"}}}
      """
          .formatted(KubernetesVersion.NEWEST_MINOR);

  private ClassRules() {}

  public static void check(TenantClass tenantClass) {
    Optional<String> unreadable = Unreadable.in(tenantClass);
    if (unreadable.isPresent()) {
      throw new InvalidField(unreadable.get());
    }
    ClassSpec spec = tenantClass.getSpec();
    Selectors.checked("spec.namespaceSelector", spec.namespaceSelector());
    List<ClassSpec.WaveStage> stages = spec.rollout().stages();
    for (int index = 0; index < stages.size(); index++) {
      Selectors.checked(
          "spec.rollout.stages[" + index + "].tenantSelector", stages.get(index).tenantSelector());
    }
    WaveTimes.of(spec.rollout());
    checkPatchReleases(spec.template().patchReleases());
    Optional.ofNullable(spec.template().backup()).ifPresent(ClassRules::checkBackup);
    try {
      TenantSpec bare = SpecRules.validate(bareTenant(spec.template())).spec();
      Revision current = tenantClass.statusOrEmpty().current();
      if (current != null) {
        Protection.keep(bareTenant(current.template()).getSpec(), bare);
        if (current.template().backups().isPresent() && spec.template().backup() == null) {
          throw new InvalidField(
              "spec.backup cannot be left out while it is on; to stop the backups, set"
                  + " backup.enabled to false");
        }
      }
    } catch (InvalidField e) {
      throw new InvalidField(e.getMessage().replaceFirst("^spec\\.", TEMPLATE));
    }
  }

  /** What admission would say if the tenant's own spec had changed as its class has. */
  public static void checkRevision(
      TenantControlPlane before, TenantControlPlane after, SharedAddressDefaults shared) {
    Tenant tenant = SpecRules.validate(after, shared);
    SharedAddressRules.requireHost(tenant);
    ChangeRules.checkUpdate(before, tenant, List.of());
    Preflight.check(Optional.of(before), tenant);
    keepServiceType(before, tenant);
  }

  /** Another type of Service has another address, so only the tenant's own spec may ask for it. */
  public static void keepServiceType(TenantControlPlane before, Tenant after) {
    ControlPlane.ServiceType was = before.getSpec().controlPlane().service().serviceType();
    boolean fromClass =
        after.resource().writtenSpec().controlPlane().service().serviceType() == null;
    if (fromClass
        && was != after.spec().controlPlane().service().serviceType()
        && new SleepState(before).hasNodes()) {
      throw new InvalidField(
          "spec.controlPlane.service.serviceType",
          "the class would change it from %s, which could cut off the Nodes; give the tenant a serviceType of its own"
              .formatted(Json.tree(was).asText()));
    }
  }

  private static void checkPatchReleases(List<String> releases) {
    Set<Integer> minors = new HashSet<>();
    for (String release : releases) {
      KubernetesVersion version =
          KubernetesVersion.parse(release)
              .filter(found -> found.major() == 1 && !found.hasSuffix())
              .orElseThrow(
                  () ->
                      new InvalidField(
                          TEMPLATE + "patchReleases",
                          "\"" + release + "\" is not a release such as v1.34.3"));
      if (!minors.add(version.minor())) {
        throw new InvalidField(
            TEMPLATE + "patchReleases", "has two releases of 1." + version.minor());
      }
    }
  }

  private static void checkBackup(ClassTemplate.Backup backup) {
    Cron.parse(TEMPLATE + "backup.schedule", backup.schedule(), ZoneOffset.UTC);
    if (!Text.isDnsName(backup.location())) {
      throw new InvalidField(TEMPLATE + "backup.location", "must be the name of a BackupLocation");
    }
  }

  private static TenantControlPlane bareTenant(ClassTemplate template) {
    JsonNode tree = Json.parse(BARE_TENANT);
    DeclaredDefaults.fill(tree.path("spec"), TenantSpec.class);
    return Json.read(tree, TenantControlPlane.class)
        .with(new ClassBinding("class", "", "", Trial.None, "", template));
  }
}
