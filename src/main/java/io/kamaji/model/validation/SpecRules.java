package io.kamaji.model.validation;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.config.SharedAddressDefaults;
import io.kamaji.json.Unreadable;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.PrimaryFamily;
import io.kamaji.model.exposure.Routes;
import io.kamaji.model.guest.Corefile;
import io.kamaji.model.guest.KubeProxy;
import io.kamaji.model.guest.KubeletConfig;
import io.kamaji.model.network.TenantIsolation;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Networks;
import io.kamaji.model.tenant.PodIds;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.workload.AuditPolicy;
import io.kamaji.model.workload.ComponentFlags;
import io.kamaji.model.workload.OidcFlags;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules for every spec. Admission refuses a fault, and a pass reports one that got past it. */
public final class SpecRules {
  private static final String NETWORK = "spec.networkProfile.";
  private static final Pattern SERVICE_NAME = Pattern.compile("[a-z]([-a-z0-9]{0,61}[a-z0-9])?");

  private SpecRules() {}

  /** Parses and checks the spec, throwing {@link InvalidField} at the first fault. */
  public static Tenant validate(TenantControlPlane resource) {
    return validate(resource, SharedAddressDefaults.NO_GATEWAY);
  }

  /** The same for a tenant that is to run under an operator with these defaults. */
  public static Tenant validate(TenantControlPlane resource, SharedAddressDefaults shared) {
    Optional<String> unreadable = resource.unreadableSpec().or(() -> Unreadable.in(resource));
    if (unreadable.isPresent()) {
      throw new InvalidField(unreadable.get());
    }
    TenantSpec spec = resource.getSpec();
    if (spec == null) {
      throw new InvalidField("spec", "is missing");
    }
    Tenant asTyped =
        new Tenant(
            resource,
            VersionRule.supported(spec.kubernetes().version()),
            Networks.of(spec.networkProfile()),
            PodIds.USUAL,
            shared);
    Tenant tenant = asTyped.with(PrimaryFamily.order(asTyped));
    check(tenant);
    return tenant;
  }

  private static void check(Tenant tenant) {
    if (!SERVICE_NAME.matcher(tenant.name()).matches()) {
      throw new InvalidField(
          "metadata.name",
          "also names a Service, so it must be up to 63 lower-case letters, digits or '-', start"
              + " with a letter and not end with '-'");
    }
    Selectors.checked("spec.dataStoreSelector", tenant.spec().dataStoreSelector());
    OverrideRules.check(tenant);
    ExposureRules.check(tenant);
    SharedAddressRules.check(tenant);
    checkNetwork(tenant);
    checkPods(tenant);
    SleepRules.check(tenant);
    checkFleetFields(tenant);
    Optional.ofNullable(tenant.spec().oidc()).ifPresent(oidc -> OidcFlags.check(tenant, oidc));
    tenant.spec().auditLog().ifPresent(audit -> AuditPolicy.check(tenant, audit));
    new TenantIsolation(tenant).check();
    if (tenant.spec().encrypts() || EncryptionSecret.isRecorded(tenant.resource())) {
      ComponentFlags.refuseBeside(tenant, "spec.encryption", EncryptionSecret.FLAG::equals);
    }
    ControlPlane plane = tenant.spec().controlPlane();
    Map<String, String> ofService = HostObjects.labels(tenant, HostObjects.SERVICE);
    checkLabels("service.additionalMetadata", plane.service().additionalMetadata(), ofService);
    if (plane.ingress() != null) {
      Map<String, String> ours = HostObjects.labels(tenant, Routes.INGRESS);
      checkLabels("ingress.additionalMetadata", plane.ingress().additionalMetadata(), ours);
    }
    if (plane.gateway() != null) {
      Map<String, String> ours = HostObjects.labels(tenant, Routes.API_ROUTE);
      checkLabels("gateway.additionalMetadata", plane.gateway().additionalMetadata(), ours);
    }
    Optional.ofNullable(tenant.spec().addons().coreDNS())
        .ifPresent(addon -> Corefile.of(tenant, addon));
    // Rendering is the only complete check of a patch.
    KubeletConfig.document(tenant);
    Optional.ofNullable(tenant.spec().addons().kubeProxy())
        .ifPresent(addon -> KubeProxy.configuration(tenant, addon));
  }

  private static void checkFleetFields(Tenant tenant) {
    TenantControlPlane resource = tenant.resource();
    if (resource.className().filter(name -> !Text.isDnsName(name)).isPresent()) {
      throw new InvalidField(
          "spec.className", "is not a name of lower-case letters, digits, '-' and '.'");
    }
    if (resource.writtenSpec().addons().manifests().stream()
        .anyMatch(entry -> entry.namespace() != null)) {
      throw new InvalidField(
          "spec.addons.manifests",
          "only a class may name a namespace; a tenant's manifests are in its own");
    }
    if (Boolean.TRUE.equals(tenant.spec().kubernetes().followPatchRelease())) {
      String field = "spec.kubernetes.followPatchRelease";
      if (resource.className().isEmpty()) {
        throw new InvalidField(field, "needs a className, since the class names the releases");
      }
      if (Annotations.on(resource, Annotations.MAPPED).isPresent()) {
        throw new InvalidField(field, "cannot be used where Cluster API sets the version");
      }
    }
  }

  private static void checkNetwork(Tenant tenant) {
    if (!Text.isDnsName(tenant.network().clusterDomain())) {
      throw new InvalidField(
          NETWORK + "clusterDomain", "must be a lower-case DNS name such as cluster.local");
    }
    for (String name : Endpoint.userNames(tenant)) {
      if (Addresses.ip(name).isEmpty() && !Text.isDnsName(name.replaceFirst("^\\*\\.", ""))) {
        throw new InvalidField(
            NETWORK + "certSANs",
            "\"" + name + "\" is not an IP address, a DNS name or a wildcard name");
      }
    }
  }

  private static void checkPods(Tenant tenant) {
    DeploymentSettings deployment = tenant.deployment();
    if (deployment.replicas() < 0) {
      throw new InvalidField("spec.controlPlane.deployment.replicas", "must not be negative");
    }
    Text.given(deployment.priorityClassName())
        .ifPresent(name -> checkObjectName("priorityClassName", name));
    for (LocalObjectReference secret : deployment.imagePullSecrets()) {
      checkObjectName("imagePullSecrets", Objects.toString(secret.getName(), ""));
    }
    Map<String, String> ours = HostObjects.labels(tenant, HostObjects.DEPLOYMENT);
    checkLabels("deployment.additionalMetadata", deployment.additionalMetadata(), ours);
    checkLabels("deployment.podAdditionalMetadata", deployment.podAdditionalMetadata(), ours);
  }

  private static void checkObjectName(String field, String name) {
    if (!Text.isDnsName(name)) {
      throw new InvalidField(
          "spec.controlPlane.deployment." + field,
          "\"" + name + "\" is not a name of lower-case letters, digits, '-' and '.'");
    }
  }

  private static void checkLabels(
      String field, @Nullable AdditionalMetadata metadata, Map<String, String> reserved) {
    Map<String, String> labels = requireNonNullElse(metadata, AdditionalMetadata.NONE).labels();
    for (Map.Entry<String, String> ours : reserved.entrySet()) {
      if (!labels.getOrDefault(ours.getKey(), ours.getValue()).equals(ours.getValue())) {
        throw new InvalidField(
            "spec.controlPlane." + field + ".labels",
            ours.getKey() + " is how the operator finds the object, and cannot be changed");
      }
    }
  }
}
