package io.kamaji.model.rights;

import java.util.List;

/** The right to create one of the kinds that the operator makes for a tenant. */
public enum Right {
  DEPLOYMENTS("deployments"),
  SERVICES("services"),
  INGRESSES("ingresses"),
  TLS_ROUTES("tlsroutes"),
  NETWORK_POLICIES("networkpolicies"),
  POD_MONITORS("podmonitors");

  private final String resource;

  Right(String resource) {
    this.resource = resource;
  }

  /** The kind, as RBAC names it. */
  public String resource() {
    return resource;
  }

  /** The annotation that admission puts on a TenantRestore whose author lacks this right. */
  public String lackingAnnotation() {
    return "rights.kamaji.clastix.io/lacks-" + resource;
  }

  /** The refusal of someone who lacks this right and has changed these fields. */
  public String neededFor(List<String> fields) {
    return "%s: only someone who may create %s in this namespace can set or change this"
        .formatted(String.join(", ", fields), resource);
  }
}
