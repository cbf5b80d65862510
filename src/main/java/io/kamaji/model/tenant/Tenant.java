package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.kamaji.api.gateway.Gateway;
import io.kamaji.api.gateway.ParentReference;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.Addons;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.api.tenant.NetworkProfile;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.config.SharedAddressDefaults;
import io.kamaji.config.SharedGateway;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.Optional;

/**
 * A TenantControlPlane with a valid spec, and the values parsed from it. Get one from {@code
 * SpecRules.validate}; the constructor checks nothing.
 */
public record Tenant(
    TenantControlPlane resource,
    KubernetesVersion version,
    Networks networks,
    PodIds podIds,
    SharedAddressDefaults shared) {

  public String name() {
    return resource.getMetadata().getName();
  }

  public String namespace() {
    return resource.getMetadata().getNamespace();
  }

  public TenantSpec spec() {
    return resource.getSpec();
  }

  public DeploymentSettings deployment() {
    return spec().controlPlane().deployment();
  }

  public NetworkProfile network() {
    return spec().networkProfile();
  }

  public int port() {
    return network().port();
  }

  /** The API server's address inside the management cluster. */
  public HostPort serviceAddress() {
    return new HostPort(name() + "." + namespace() + ".svc", port());
  }

  public KeyAlgorithm keyAlgorithm() {
    return new KeyPolicy(resource).algorithm();
  }

  /** The tenant at the version whose rollout last finished, if one has. */
  public Tenant asInstalled() {
    return VersionRule.installed(resource).map(this::at).orElse(this);
  }

  public TenantStorageState storageState() {
    return new TenantStorageState(resource);
  }

  public Tenant at(KubernetesVersion other) {
    return new Tenant(resource, other, networks, podIds, shared);
  }

  public Tenant runningAs(PodIds ids) {
    return new Tenant(resource, version, networks, ids, shared);
  }

  public Tenant with(Networks other) {
    return new Tenant(resource, version, other, podIds, shared);
  }

  public SleepState sleep() {
    return new SleepState(resource);
  }

  public Adoption adoption() {
    return new Adoption(resource);
  }

  public Optional<Addons.Konnectivity> konnectivity() {
    return Optional.ofNullable(spec().addons().konnectivity());
  }

  public Optional<ControlPlane.GatewaySettings> gateway() {
    return Optional.ofNullable(spec().controlPlane().gateway())
        .or(() -> shared.gateway().filter(unused -> usesOperatorsGateway()).map(this::routeAt));
  }

  public boolean hasSharedAddress() {
    return spec().controlPlane().sharedAddress() != null;
  }

  public boolean usesOperatorsGateway() {
    ControlPlane plane = spec().controlPlane();
    return hasSharedAddress() && plane.gateway() == null && plane.ingress() == null;
  }

  private ControlPlane.GatewaySettings routeAt(SharedGateway gateway) {
    ParentReference parent =
        new ParentReference(
            HasMetadata.getGroup(Gateway.class),
            HasMetadata.getKind(Gateway.class),
            gateway.namespace(),
            gateway.name(),
            gateway.listener().orElse(null),
            /* port= */ null);
    return new ControlPlane.GatewaySettings(
        new AdditionalMetadata(gateway.labels(), gateway.annotations()),
        List.of(parent),
        gateway.hostOf(namespace(), name()),
        gateway.port());
  }
}
