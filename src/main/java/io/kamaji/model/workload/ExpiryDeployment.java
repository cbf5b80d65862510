package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.model.operation.WatchExpiry;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tunnel.TunnelServer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pod that answers behind a tenant's Service during a {@link WatchExpiry}. */
public final class ExpiryDeployment {

  /** The name of the command that the pod runs, and of its component. */
  public static final String COMMAND = "expire-watches";

  private static final String FOLDER = "/etc/kubernetes/pki";

  private ExpiryDeployment() {}

  /** No tenant's name has a dot, so this is never another tenant's Deployment. */
  public static String nameFor(Tenant tenant) {
    return tenant.name() + "." + COMMAND;
  }

  /** The pod takes the place and the resources of the tenant's own, {@code controlPlane}. */
  public static Deployment of(Tenant tenant, String image, PodSpec controlPlane) {
    Map<String, String> selector = Map.of(Labels.NAME, tenant.name(), Labels.COMPONENT, COMMAND);
    AdditionalMetadata additional = tenant.deployment().podAdditionalMetadata();
    ObjectMeta podMetadata =
        new ObjectMetaBuilder()
            .addToLabels(additional.labels())
            .addToLabels(selector)
            .addToAnnotations(additional.annotations())
            .addToAnnotations(
                TunnelServer.of(tenant).map(TunnelServer::podAnnotations).orElse(Map.of()))
            .build();
    return new DeploymentBuilder()
        .withMetadata(
            HostObjects.metadata(tenant, nameFor(tenant), COMMAND, AdditionalMetadata.NONE)
                .addToAnnotations(
                    StoreAnnotations.EXPIRING_WATCHES,
                    new WatchExpiry(tenant.resource()).requestMark())
                .build())
        .withNewSpec()
        .withReplicas(1)
        .withSelector(Selectors.matching(selector))
        .withTemplate(new PodTemplateSpec(podMetadata, pod(tenant, image, controlPlane)))
        .endSpec()
        .build();
  }

  /** Whether this Deployment was made for the tenant's present request. */
  public static boolean isCurrent(Tenant tenant, Deployment live) {
    return Annotations.on(live, StoreAnnotations.EXPIRING_WATCHES)
        .equals(Optional.of(new WatchExpiry(tenant.resource()).requestMark()));
  }

  /** Since when its pod has answered without a break. */
  public static Optional<Instant> servingSince(Deployment live) {
    return Optional.ofNullable(live.getStatus()).stream()
        .flatMap(status -> status.getConditions().stream())
        .filter(found -> "Available".equals(found.getType()) && "True".equals(found.getStatus()))
        .map(found -> Instant.parse(found.getLastTransitionTime()))
        .findFirst();
  }

  private static PodSpec pod(Tenant tenant, String image, PodSpec controlPlane) {
    Container container =
        new ContainerBuilder()
            .withName(COMMAND)
            .withImage(image)
            .withImagePullPolicy("IfNotPresent")
            .withArgs(
                COMMAND,
                "--port=" + tenant.port(),
                "--certificate=" + FOLDER + "/apiserver.crt",
                "--key=" + FOLDER + "/apiserver.key")
            .withResources(Component.API_SERVER.in(tenant.deployment().resources()).orElse(null))
            .withSecurityContext(
                RestrictedDefaults.sidecar(
                    tenant,
                    Component.API_SERVER
                        .in(tenant.deployment().containerSecurityContexts())
                        .orElse(null)))
            .withTerminationMessagePolicy(ControlPlaneDeployment.LOG_AS_MESSAGE)
            .withNewReadinessProbe()
            .withNewTcpSocket()
            .withNewPort(tenant.port())
            .endTcpSocket()
            .withPeriodSeconds(2)
            .endReadinessProbe()
            .addNewVolumeMount()
            .withName("certificate")
            .withMountPath(FOLDER)
            .withReadOnly(true)
            .endVolumeMount()
            .build();
    // Without the tunnel, the watchers in the tenant's own pods would never be told. It
    // stops at once here, since no other pod takes over its connections.
    List<TunnelServer> tunnel = TunnelServer.of(tenant).stream().toList();
    return new PodSpecBuilder()
        .withContainers(container)
        .addAllToContainers(
            tunnel.stream()
                .map(
                    server ->
                        server
                            .container(RestrictedDefaults.always(tenant))
                            .edit()
                            .withLifecycle(null)
                            .build())
                .toList())
        .addAllToVolumes(tunnel.stream().map(TunnelServer::volume).toList())
        .addNewVolume()
        .withName("certificate")
        .withNewSecret()
        .withSecretName(TenantSecret.API_SERVER.nameFor(tenant.name()))
        .endSecret()
        .endVolume()
        .withSecurityContext(controlPlane.getSecurityContext())
        .withServiceAccountName(controlPlane.getServiceAccountName())
        .withAutomountServiceAccountToken(false)
        .withEnableServiceLinks(false)
        .withTerminationGracePeriodSeconds(2L)
        .withRuntimeClassName(controlPlane.getRuntimeClassName())
        .withPriorityClassName(controlPlane.getPriorityClassName())
        .withImagePullSecrets(controlPlane.getImagePullSecrets())
        .withNodeSelector(controlPlane.getNodeSelector())
        .withTolerations(controlPlane.getTolerations())
        .withAffinity(tenant.deployment().affinity())
        .build();
  }
}
