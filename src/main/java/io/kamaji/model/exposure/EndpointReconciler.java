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
   * The default. All replicas share one address, so with the API server's own reconciler, any
   * replica that stopped would empty the Service.
   */
  OPERATOR,
  API_SERVER,
  /** The user has turned the API server's reconciler off, and maintains the addresses. */
  USER;

  public static final String FLAG = "--endpoint-reconciler-type";
  public static final String NONE = "none";

  /** Marks pods that leave the addresses to the operator, whose cache does not keep pods' flags. */
  private static final String MARK = "kamaji.clastix.io/endpoint-reconciler";

  /** Before this minor version, the operator cannot be exempted from a tenant's write limits. */
  private static final int OPERATOR_SINCE = 28;

  public static EndpointReconciler of(Tenant tenant) {
    List<String> chosen = Flags.valuesOf(FLAG, Component.API_SERVER.extraArgs(tenant.deployment()));
    if (chosen.isEmpty()) {
      return tenant.version().minor() >= OPERATOR_SINCE ? OPERATOR : API_SERVER;
    }
    return chosen.get(chosen.size() - 1).equals(NONE) ? USER : API_SERVER;
  }

  public Map<String, String> podAnnotations() {
    return this == OPERATOR ? Map.of(MARK, "operator") : Map.of();
  }

  /** False while the template is still Kamaji's, or its change is queued. */
  public static boolean isOperatorIn(Deployment deployment) {
    return isOperatorIn(deployment.getSpec().getTemplate().getMetadata());
  }

  public static boolean isOperatorIn(ObjectMeta pod) {
    return pod.getAnnotations().containsKey(MARK);
  }
}
