package io.kamaji.model.backup;

import io.kamaji.api.Annotations;
import io.kamaji.api.backup.RestoreStatus.Pki;
import io.kamaji.api.tenant.Egress;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.exposure.PrimaryFamily;
import io.kamaji.model.rights.Right;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.validation.SpecRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The annotations that come back with a tenant: its guards and its settings, and no old order. */
public final class RestoredAnnotations {
  private static final Set<String> SETTINGS =
      Set.of(
          Annotations.ADOPTED,
          Annotations.USE_DEFAULTS,
          Egress.ANNOTATION,
          Annotations.KUBECONFIG_SECRET_KEY,
          Annotations.MIGRATION_TIMEOUT);

  private RestoredAnnotations() {}

  /** Those to set on the tenant, before any pod runs on the archive's data. */
  public static Map<String, String> of(
      RestorePlan plan, Pki pki, boolean created, TenantControlPlane tenant) {
    Map<String, String> wanted = new HashMap<>();
    boolean successor = created && plan.replacesOriginal(pki);
    plan.archive()
        .annotations()
        .forEach(
            (key, value) -> {
              if (((created || pki == Pki.Archived) && SETTINGS.contains(key))
                  || (successor && (key.equals(Annotations.MAPPED) || isForeign(key)))) {
                wanted.put(key, value);
              }
            });
    // With Kamaji's defaults, the pods would run as root.
    if (plan.authorLacks(Right.DEPLOYMENTS)) {
      wanted.remove(Annotations.ADOPTED);
    }
    wanted.keySet().removeAll(tenant.getMetadata().getAnnotations().keySet());

    // A tenant that was applied again has seen no worker, since none trusts it.
    Optional.ofNullable(plan.archive().annotations().get(Annotations.OLDEST_KUBELET))
        .filter(
            unused ->
                pki == Pki.Archived || Annotations.on(tenant, Annotations.OLDEST_KUBELET).isEmpty())
        .ifPresent(oldest -> wanted.put(Annotations.OLDEST_KUBELET, oldest));
    if (plan.hasStarted()) {
      wanted.putAll(PrimaryFamily.annotations(plan.networksOf(SpecRules.validate(tenant))));
      KubernetesVersion archived = VersionRule.supported(plan.archive().kubernetesVersion());
      if (VersionRule.highestStarted(tenant, List.of())
          .filter(own -> own.compareTo(archived) >= 0)
          .isEmpty()) {
        wanted.put(Annotations.HIGHEST_STARTED_VERSION, archived.tag());
      }
    }
    return wanted;
  }

  /** Such as those by which Helm and Argo CD are told not to delete it. */
  private static boolean isForeign(String key) {
    return !key.contains("kamaji.clastix.io/") && !key.equals("cluster.x-k8s.io/paused");
  }
}
