package io.kamaji.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.datastore.DriverCapabilities;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.config.Settings;
import io.kamaji.json.DeclaredDefaults;
import io.kamaji.json.Json;
import io.kamaji.kube.ApiErrors;
import io.kamaji.limit.OneLine;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.preflight.Preflight;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.model.workload.PodInputs;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Has the API server validate a tenant's Deployment in a dry run, so that invalid pod settings are
 * refused at admission.
 */
record DeploymentDryRun(KubernetesClient client, Settings settings, StorageAdmission storage) {

  /** Throws {@link InvalidField} for a fault that the old spec did not have. */
  void check(Optional<TenantControlPlane> old, Tenant tenant) {
    JsonNode before =
        old.map(TenantControlPlane::getSpec)
            .map(DeploymentDryRun::copiedSettings)
            .orElseGet(DeploymentDryRun::defaults);
    if (before.equals(copiedSettings(tenant.spec()))) {
      return;
    }
    List<String> faults = faults(tenant);
    if (old.isEmpty()) {
      Preflight.refuseNew(faults, List.of());
    } else if (!faults.isEmpty()) {
      Preflight.refuseNew(faults, old.get(), this::faults);
    }
  }

  /** The settings that are copied into the Deployment as the user wrote them. */
  private static JsonNode copiedSettings(TenantSpec spec) {
    ObjectNode copied = copiedSettings(spec.controlPlane().deployment());
    Optional.ofNullable(spec.addons().konnectivity())
        .map(konnectivity -> konnectivity.server().securityContext())
        .ifPresent(context -> copied.set("konnectivity", Json.tree(context)));
    return copied;
  }

  private static ObjectNode copiedSettings(DeploymentSettings deployment) {
    return ((ObjectNode) Json.tree(deployment)).without(List.of("replicas", "extraArgs"));
  }

  private static JsonNode defaults() {
    ObjectNode plain = Json.object();
    DeclaredDefaults.fill(plain, DeploymentSettings.class);
    return copiedSettings(Json.read(plain, DeploymentSettings.class));
  }

  private List<String> faults(Tenant tenant) {
    Deployment deployment =
        ControlPlaneDeployment.of(
            tenant,
            PodInputs.blank(storage.driver(tenant).orElse(DriverCapabilities.DEFAULT_DRIVER)));
    // Use the operator's namespace: in the tenant's, the result would tell a forged review whether
    // that namespace exists.
    deployment.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(settings.namespace())
            .withGenerateName(tenant.name() + "-")
            .build());
    try {
      client.resource(deployment).dryRun().create();
      return List.of();
    } catch (KubernetesClientException e) {
      // Any other failure, such as a policy of our namespace, says nothing of the spec.
      return Stream.ofNullable(e.getStatus())
          .filter(unused -> ApiErrors.isInvalid(e))
          .flatMap(status -> Stream.ofNullable(status.getDetails()))
          .flatMap(details -> details.getCauses().stream())
          .filter(cause -> Text.given(cause.getField()).isPresent())
          .map(
              cause ->
                  OneLine.of(cause.getField() + ": " + withoutPattern(cause.getMessage()), 400))
          .map(
              cause ->
                  "spec.controlPlane.deployment: gives pods that the API server refuses: " + cause)
          .toList();
    }
  }

  /** Kubernetes follows its description of a valid name with the regular expression for one. */
  private static String withoutPattern(String message) {
    return message.replaceFirst(", regex used for validation is '.*'\\)", ")");
  }
}
