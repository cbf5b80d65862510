package io.kamaji.it.capi;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.Webhooks;

/** Admission for KamajiControlPlanes, with no CA bundle, since the process writes that. */
public final class ControlPlaneWebhook {
  private static final String PROVIDERS = "kamaji-control-plane-provider";
  private static final Resources CONFIGURATIONS = Webhooks.configurations("validating");

  private ControlPlaneWebhook() {}

  /** In a configuration of its own, as clusterctl installs it. */
  public static void registerProvider(OperatorProcess provider, Sandbox sandbox) {
    CONFIGURATIONS.create(
        Manifests.yaml(
            "{metadata: {name: %s}, webhooks: [%s]}".formatted(PROVIDERS, entry(provider))));
    awaitCalled(sandbox);
  }

  /** Beside the tenants' webhook, as the chart installs it. */
  static void registerManager(OperatorProcess manager, Sandbox sandbox) {
    CONFIGURATIONS.patch(
        Webhooks.name("validating"),
        "[{op: add, path: /webhooks/-, value: %s}]".formatted(entry(manager)));
    awaitCalled(sandbox);
  }

  /** Removes the provider's, and returns once the API server calls none. */
  public static void remove(Sandbox sandbox) {
    CONFIGURATIONS.erase(PROVIDERS);
    eventually(() -> tryInvalid(sandbox).accepted());
  }

  private static void awaitCalled(Sandbox sandbox) {
    eventually(() -> assertThat(tryInvalid(sandbox).refusal()).contains("denied the request"));
  }

  private static Http.Answer tryInvalid(Sandbox sandbox) {
    return sandbox.controlPlanes.tryCreate(
        Manifests.controlPlane("v1alpha2", "probe", "{version: latest}"));
  }

  private static String entry(OperatorProcess process) {
    return """
    {name: vkamajicontrolplane.kb.io, admissionReviewVersions: [v1], failurePolicy: Fail,
     sideEffects: None, timeoutSeconds: 30,
     clientConfig: {url: "%s/validate-controlplane-cluster-x-k8s-io-v1alpha2-kamajicontrolplane"},
     objectSelector: {matchExpressions: [{key: unchecked, operator: DoesNotExist}]},
     rules: [{apiGroups: [controlplane.cluster.x-k8s.io], apiVersions: [v1alpha1, v1alpha2],
              resources: [kamajicontrolplanes], operations: [CREATE, UPDATE]}]}
    """
        .formatted(process.webhook.url());
  }
}
