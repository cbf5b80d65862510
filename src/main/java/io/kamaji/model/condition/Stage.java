package io.kamaji.model.condition;

import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.tenant.TenantControlPlane;
import java.util.List;
import java.util.Optional;

/** The parts of a tenant, in the order of a pass. Each is a condition of the same name. */
public enum Stage {
  DataStoreReady,
  EndpointReady,
  CertificatesReady,
  ControlPlaneReady,
  TenantConfigured;

  /** The condition that sums up the others. */
  public static final String READY = "Ready";

  /** The reason of {@link #TenantConfigured} when the tenant's API server turns down a write. */
  public static final String TENANT_REFUSED = "TenantRefused";

  /** The reason of {@link #TenantConfigured} when a patch has made a configuration unreadable. */
  public static final String INVALID_PATCH = "InvalidPatch";

  /** This and {@link #CONFIGURING} are reasons of {@link #TenantConfigured} that mean no fault. */
  public static final String WAITING_FOR_PODS = "WaitingForControlPlane";

  public static final String CONFIGURING = "Configuring";

  public static boolean isConfiguring(Verdict configured) {
    return List.of(WAITING_FOR_PODS, CONFIGURING).contains(configured.reason());
  }

  public Optional<Condition> of(TenantControlPlane resource) {
    return Conditions.find(resource.statusOrEmpty().conditions(), name());
  }
}
