package io.kamaji.model.validation;

import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.api.tenant.Addons;
import io.kamaji.api.tenant.KubernetesSettings;
import io.kamaji.api.tenant.NetworkProfile;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.PrimaryFamily;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.workload.ComponentFlags;
import io.kamaji.model.workload.KonnectivityServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What admission asks of a new or changed spec, beyond what holds of any spec. */
public final class ChangeRules {

  private ChangeRules() {}

  public static void checkCreate(Tenant tenant) {
    checkName("spec.dataStoreSchema", tenant.spec().dataStoreSchema());
    checkName("spec.dataStoreUsername", tenant.spec().dataStoreUsername());
  }

  public static void checkUpdate(TenantControlPlane old, Tenant tenant, List<Pod> pods) {
    Optional<TenantSpec> before = Optional.ofNullable(old.getSpec());
    Optional<KubernetesVersion> typed =
        before.flatMap(spec -> KubernetesVersion.parse(spec.kubernetes().version()));
    if (!typed.equals(Optional.of(tenant.version()))) {
      VersionRule.highestStarted(old, pods)
          .flatMap(
              highest -> VersionRule.objection(highest, typed.orElse(highest), tenant.version()))
          .ifPresent(
              objection -> {
                throw new InvalidField(objection);
              });
    }
    checkStorage(new TenantStorageState(old), tenant);
    before
        .map(TenantSpec::networkProfile)
        .ifPresent(
            was -> {
              NetworkProfile now = tenant.network();
              checkSingular(
                  "serviceCidr", was.serviceCidr(), now.serviceCidr(), now.serviceCidrs());
              checkSingular("podCidr", was.podCidr(), now.podCidr(), now.podCidrs());
              PrimaryFamily.checkUpdate(old, was, tenant);
            });
  }

  /** Refuses a spec that disagrees with the names that the tenant's data already has. */
  public static void checkStorage(TenantStorageState identity, Tenant tenant) {
    TenantSpec spec = tenant.spec();

    identity
        .recordedNames()
        .ifPresentOrElse(
            names -> {
              checkUnchanged("spec.dataStoreSchema", spec.dataStoreSchema(), names.schema());
              checkUnchanged("spec.dataStoreUsername", spec.dataStoreUsername(), names.user());
            },
            () -> checkCreate(tenant));
  }

  /** Things that are accepted but that the user should hear of. */
  public static List<String> warnings(Tenant tenant) {
    List<String> warnings = new ArrayList<>();
    VersionRule.warning(tenant.version()).ifPresent(warnings::add);
    ExposureRules.warning(tenant).ifPresent(warnings::add);
    if (!ComponentFlags.admissionPlugins(tenant)
        .contains(KubernetesSettings.AdmissionPlugin.NodeRestriction)) {
      warnings.add(
          "NodeRestriction is off, so one worker can change every Node and read every Secret");
    }
    warnings.addAll(PrimaryFamily.warnings(tenant));
    for (Component component : Component.values()) {
      ComponentFlags.ignored(tenant, component)
          .forEach(
              flag ->
                  warnings.add(
                      Flags.ignoredWarning(
                          "spec.controlPlane.deployment.extraArgs." + component.field(), flag)));
    }
    tenant
        .konnectivity()
        .map(Addons.Konnectivity::server)
        .ifPresent(
            server ->
                KonnectivityServer.flags(tenant, server)
                    .ignored(server.extraArgs())
                    .forEach(
                        flag ->
                            warnings.add(
                                Flags.ignoredWarning(
                                    "spec.addons.konnectivity.server.extraArgs", flag))));
    return warnings;
  }

  private static void checkName(String path, @Nullable String name) {
    Text.given(name)
        .flatMap(TenantStorageState::objectionToName)
        .ifPresent(
            objection -> {
              throw new InvalidField(path, objection);
            });
  }

  private static void checkUnchanged(String path, @Nullable String wanted, String inUse) {
    if (!Text.given(wanted).orElse(inUse).equals(inUse)) {
      throw new InvalidField(
          path, "the tenant's data is in \"" + inUse + "\", and cannot be given another name");
    }
  }

  private static void checkSingular(String field, String before, String now, List<String> list) {
    if (!now.equals(before) && !now.isEmpty() && !list.isEmpty() && !list.contains(now)) {
      throw new InvalidField(
          "spec.networkProfile." + field,
          "has no effect because " + field + "s is " + list + "; change that list");
    }
  }
}
