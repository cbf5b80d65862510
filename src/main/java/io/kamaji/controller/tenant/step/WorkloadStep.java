package io.kamaji.controller.tenant.step;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.RejectedWrites;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.json.Json;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.kube.write.Desired;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.guest.KubeadmConfig;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.PodIds;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.workload.Availability;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.model.workload.KonnectivityServer;
import io.kamaji.model.workload.PodInputs;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Applies the Deployment in a single write, with its ConfigMaps and its PodDisruptionBudget. */
@Singleton
public record WorkloadStep(
    KubernetesClient client,
    Caches caches,
    PassCaches passCaches,
    TenantObjects objects,
    RolloutBudget rollouts,
    Settings settings) {
  /** The {@code mode} decides the number of pods, since an operation or sleep may stop them. */
  public Finding.WorkloadApplied ensure(
      Tenant tenant, Endpoint endpoint, PodInputs inputs, TenantMode mode) {
    List<Pod> pods = caches.podsOf(tenant.resource());
    VersionRule.requireSafeRollout(tenant.resource(), tenant.version(), pods);
    Optional<ConfigMap> egress =
        KonnectivityServer.egressSelector(tenant)
            .map(wanted -> objects.apply(wanted, caches.configMaps, List.of()));
    Deployment whole = ControlPlaneDeployment.of(tenant.runningAs(podIds(tenant)), inputs);
    whole.getSpec().setReplicas(mode.pods());
    // A user's additional annotations must not be able to grant this.
    whole.getMetadata().getAnnotations().remove(Annotations.WAKE_ON_REQUEST);
    if (mode.wakeable()) {
      whole.getMetadata().getAnnotations().put(Annotations.WAKE_ON_REQUEST, "true");
    }
    Rollout rollout = applyWithinBudget(tenant, inputs, whole, pods);

    // What Konnectivity needed is removed only once no pod mounts it.
    if (tenant.konnectivity().isEmpty() && rollout.isComplete()) {
      objects.remove(tenant, tenant.name() + "-" + KonnectivityServer.EGRESS, caches.configMaps);
      objects.remove(
          tenant, TenantSecret.KONNECTIVITY_KUBECONFIG.nameFor(tenant.name()), caches.secrets);
      objects.remove(
          tenant, TenantSecret.KONNECTIVITY_CERTIFICATE.nameFor(tenant.name()), caches.secrets);
    }
    return new Finding.WorkloadApplied(
        rollout,
        objects.apply(
            KubeadmConfig.configMap(tenant, endpoint, inputs.store().endpoints()),
            caches.configMaps,
            List.of()),
        egress);
  }

  /** Rolls the pods for renewed certificates when the budget allows, and changes nothing else. */
  public void rollForRenewal(
      TenantControlPlane tenant, Deployment live, Map<TenantSecret, SecretData> leaves) {
    ResourceID id = ResourceID.fromResource(tenant);
    Map<String, String> labels = ControlPlaneDeployment.labelsToFollow(live, leaves);
    Rollout rollout = new Rollout(live, List.of());
    if (labels.isEmpty()) {
      rollouts.applied(id, rollout);
    } else if (!rollout.isServing() || !rollout.isComplete() || rollouts.admits(id)) {
      ObjectNode patch = Json.object();
      patch.withObject("/spec/template/metadata").set("labels", Json.tree(labels));
      objects.amend(live, patch, caches.deployments);
    }
  }

  public void forget(ResourceID tenant) {
    rollouts.forget(tenant);
  }

  /**
   * OpenShift annotates a namespace with its user IDs just after it is created. That wakes no
   * tenant, so the namespace is read live.
   */
  private PodIds podIds(Tenant tenant) {
    return settings.platform().openShift()
        ? PodIds.assignedTo(client.namespaces().withName(tenant.namespace()).require())
        : PodIds.USUAL;
  }

  private Rollout applyWithinBudget(
      Tenant tenant, PodInputs inputs, Deployment wanted, List<Pod> pods) {
    ResourceID id = ResourceID.fromResource(tenant.resource());
    Optional<Deployment> deferrable =
        caches
            .deploymentOf(tenant.resource())
            .filter(live -> ControlPlaneDeployment.canWait(tenant, new Rollout(live, pods), wanted))
            .filter(live -> Desired.hasMovedOn(wanted, live));
    if (deferrable.isPresent() && !rollouts.admits(id)) {
      return new Rollout(deferrable.get(), pods, /* queued= */ true);
    }
    Rollout rollout =
        new Rollout(
            objects.apply(
                wanted, caches.deployments, ControlPlaneDeployment.preservedFields(tenant, inputs)),
            pods);
    rollouts.applied(id, rollout);
    return rollout;
  }

  /** Applies the PodDisruptionBudget. The value says why it was rejected, if it was. */
  public Result<Optional<Verdict>> ensureBudget(
      CurrentTenant start, Tenant tenant, Rollout rollout) {
    Optional<PodDisruptionBudget> budget =
        Availability.budget(
            tenant,
            rollout.deployment().getSpec().getTemplate().getMetadata().getLabels(),
            passCaches.budgets.withNamePrefix(tenant.namespace(), "").toList());
    return RejectedWrites.tolerate(
        start,
        current -> {
          objects.applyOrRemove(tenant, tenant.name(), budget, passCaches.budgets);
          return Result.done(current, Optional.empty());
        });
  }
}
