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
import io.kamaji.value.StoreNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rules for creating or changing a spec, beyond those of {@link SpecRules}. */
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
      Optional<String> objection =
          VersionRule.highestStarted(old, pods)
              .flatMap(
                  highest ->
                      VersionRule.objection(highest, typed.orElse(highest), tenant.version()));
      if (objection.isPresent()) {
        throw new InvalidField(objection.get());
      }
    }
    checkStorage(new TenantStorageState(old), tenant);
    SharedAddressRules.checkUpdate(old, tenant);
    NetworkProfile was = before.map(TenantSpec::networkProfile).orElse(null);
    if (was != null) {
      NetworkProfile now = tenant.network();
      checkSingular("serviceCidr", was.serviceCidr(), now.serviceCidr(), now.serviceCidrs());
      checkSingular("podCidr", was.podCidr(), now.podCidr(), now.podCidrs());
      PrimaryFamily.checkUpdate(old, was, tenant);
    }
  }

  /** Refuses a spec that disagrees with the names that the tenant's data already has. */
  public static void checkStorage(TenantStorageState state, Tenant tenant) {
    StoreNames names = state.recordedNames().orElse(null);
    if (names == null) {
      checkCreate(tenant);
      return;
    }
    checkUnchanged("spec.dataStoreSchema", tenant.spec().dataStoreSchema(), names.schema());
    checkUnchanged("spec.dataStoreUsername", tenant.spec().dataStoreUsername(), names.user());
  }

  /** Settings that are accepted, but that the user should be warned about. */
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
      String path = "spec.controlPlane.deployment.extraArgs." + component.field();
      warnings.addAll(Flags.ignoredWarnings(path, ComponentFlags.ignored(tenant, component)));
    }
    if (tenant.konnectivity().isPresent()) {
      Addons.Server server = tenant.konnectivity().get().server();
      List<String> ignored = KonnectivityServer.flags(tenant, server).ignored(server.extraArgs());
      warnings.addAll(Flags.ignoredWarnings("spec.addons.konnectivity.server.extraArgs", ignored));
    }
    return warnings;
  }

  private static void checkName(String path, @Nullable String name) {
    Optional<String> objection = Text.given(name).flatMap(TenantStorageState::objectionToName);
    if (objection.isPresent()) {
      throw new InvalidField(path, objection.get());
    }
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
