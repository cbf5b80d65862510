package io.kamaji.model.tenant;

import io.kamaji.api.Unreadable;
import io.kamaji.api.tenant.Addons;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.api.tenant.NetworkProfile;
import io.kamaji.api.tenant.ResourcesStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.exposure.PrimaryFamily;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.model.validation.VersionRule;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.value.HostPort;
import java.util.Optional;

/** A TenantControlPlane whose spec has passed {@link SpecRules}. */
public record Tenant(
    TenantControlPlane resource, KubernetesVersion version, Networks networks, PodIds podIds) {

  /** Checks the spec, throwing {@link InvalidField} at the first fault. */
  public static Tenant of(TenantControlPlane resource) {
    resource
        .unreadableSpec()
        .or(() -> Unreadable.in(resource))
        .ifPresent(
            cause -> {
              throw new InvalidField(cause);
            });
    TenantSpec spec = resource.getSpec();
    if (spec == null) {
      throw new InvalidField("spec", "is missing");
    }
    Tenant asTyped =
        new Tenant(
            resource,
            VersionRule.supported(spec.kubernetes().version()),
            Networks.of(spec.networkProfile()),
            PodIds.USUAL);
    Tenant tenant = asTyped.with(PrimaryFamily.order(asTyped));
    SpecRules.check(tenant);
    return tenant;
  }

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
    return resource
        .statusOrEmpty()
        .version()
        .map(ResourcesStatus.VersionStatus::version)
        .flatMap(KubernetesVersion::parse)
        .map(this::at)
        .orElse(this);
  }

  public TenantStorageState identity() {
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
