package io.kamaji.model.tenant;

import io.kamaji.api.tenant.Addons;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.api.tenant.NetworkProfile;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.value.HostPort;
import java.util.Optional;

/**
 * A TenantControlPlane with a valid spec, and the values parsed from it. Get one from {@code
 * SpecRules.validate}; the constructor checks nothing.
 */
public record Tenant(
    TenantControlPlane resource, KubernetesVersion version, Networks networks, PodIds podIds) {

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
    return new Tenant(resource, other, networks, podIds);
  }

  public Tenant runningAs(PodIds ids) {
    return new Tenant(resource, version, networks, ids);
  }

  public Tenant with(Networks other) {
    return new Tenant(resource, version, other, podIds);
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
    return Optional.ofNullable(spec().controlPlane().gateway());
  }
}
