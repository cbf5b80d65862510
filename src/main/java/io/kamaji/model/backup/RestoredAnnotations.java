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
import java.util.Set;

/** The annotations that a restore brings back: safeguards and settings, but no one-time orders. */
public final class RestoredAnnotations {
  private static final Set<String> SETTINGS =
      Set.of(
          Annotations.ADOPTED,
          Annotations.USE_DEFAULTS,
          Annotations.DEFAULT_REQUESTS,
          Annotations.SERVER_NAMES,
          Egress.ANNOTATION,
          Annotations.KUBECONFIG_SECRET_KEY,
          Annotations.MIGRATION_TIMEOUT);

  private RestoredAnnotations() {}

  /** Those to set on the tenant, before any pod runs on the archive's data. */
  public static Map<String, String> of(
      RestorePlan plan, Pki pki, boolean created, TenantControlPlane tenant) {
    Map<String, String> wanted = new HashMap<>();
    boolean successor = created && plan.replacesOriginal(pki);
    boolean keepsSettings = created || pki == Pki.Archived;
    for (Map.Entry<String, String> entry : plan.archive().annotations().entrySet()) {
      String key = entry.getKey();
      if ((keepsSettings && SETTINGS.contains(key))
          || (successor && (key.equals(Annotations.MAPPED) || isForeign(key)))) {
        wanted.put(key, entry.getValue());
      }
    }
    // With Kamaji's defaults, the pods would run as root.
    if (plan.authorLacks(Right.DEPLOYMENTS)) {
      wanted.remove(Annotations.ADOPTED);
    }
    wanted.keySet().removeAll(tenant.getMetadata().getAnnotations().keySet());

    // A re-created tenant has seen no worker, as none trusts its CA, so the archive knows better.
    String oldest = plan.archive().annotations().get(Annotations.OLDEST_KUBELET);
    if (oldest != null
        && (pki == Pki.Archived || Annotations.on(tenant, Annotations.OLDEST_KUBELET).isEmpty())) {
      wanted.put(Annotations.OLDEST_KUBELET, oldest);
    }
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

  /** Whether the annotation is another tool's, such as Helm's guard against deletion. */
  private static boolean isForeign(String key) {
    return !key.contains("kamaji.clastix.io/") && !key.equals("cluster.x-k8s.io/paused");
  }
}
