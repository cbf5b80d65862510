package io.kamaji.model.exposure;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import java.util.Map;

/** Who writes the addresses of a tenant's Service {@code default/kubernetes}. */
public enum EndpointReconciler {
  /**
   * The default. All replicas share one address, so under the API server's own reconciler each one
   * that stops would empty the Service.
   */
  OPERATOR,
  API_SERVER,
  /**
   * The user has turned the API server's reconciler off, and so has something else in its place.
   */
  USER;

  public static final String FLAG = "--endpoint-reconciler-type";
  public static final String NONE = "none";

  /** Marks the pods that leave the addresses to the operator, whose cache holds no pod's flags. */
  private static final String MARK = "kamaji.clastix.io/endpoint-reconciler";

  /** Before this version, a tenant's write limits cannot make an exception for the operator. */
  private static final int OPERATOR_SINCE = 28;

  public static EndpointReconciler of(Tenant tenant) {
    List<String> chosen =
        Flags.valuesOf(
            FLAG, Component.API_SERVER.in(tenant.deployment().extraArgs()).orElse(List.of()));
    if (chosen.isEmpty()) {
      return tenant.version().minor() >= OPERATOR_SINCE ? OPERATOR : API_SERVER;
    }
    return chosen.get(chosen.size() - 1).equals(NONE) ? USER : API_SERVER;
  }

  public Map<String, String> podAnnotations() {
    return this == OPERATOR ? Map.of(MARK, "operator") : Map.of();
  }

  /** False for a template that is still Kamaji's, or that waits for its rollout. */
  public static boolean isOperatorIn(Deployment deployment) {
    return isOperatorIn(deployment.getSpec().getTemplate().getMetadata());
  }

  public static boolean isOperatorIn(ObjectMeta pod) {
    return pod.getAnnotations().containsKey(MARK);
  }
}
