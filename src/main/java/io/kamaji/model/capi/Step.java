package io.kamaji.model.capi;

import io.kamaji.model.condition.Verdict;

/** The parts of a pass over a control plane, in order. Each is a condition of the same name. */
public enum Step {
  FoundExternalReferenceClient,
  TenantControlPlaneCreated,
  TenantControlPlaneAddressReady,
  ControlPlaneEndpointPatched,
  InfrastructureClusterPatched,
  KubeadmResourcesCreated;

  static final String SUCCEEDED = "Succeeded";

  public static Verdict succeeded(String message) {
    return Verdict.yes(SUCCEEDED, message);
  }
}
