package io.kamaji.model.capi;

import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ControlPlaneNetwork;
import io.kamaji.api.capi.ControlPlaneSpec;
import io.kamaji.api.capi.ControlPlaneStatus;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.json.Unreadable;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.preflight.Preflight;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.validation.ChangeRules;
import io.kamaji.model.validation.SpecRules;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The admission rules for a KamajiControlPlane. They need no Cluster, which may come later. */
public final class ControlPlaneRules {
  private ControlPlaneRules() {}

  /** Throws {@link InvalidField} at the first fault, and gives the warnings. */
  public static List<String> check(
      Optional<KamajiControlPlane> old, KamajiControlPlane controlPlane) {
    requireSpec(controlPlane);
    Optional<KamajiControlPlane> readable = old.filter(before -> before.getSpec() != null);
    readable.ifPresent(before -> checkChange(before, controlPlane.getSpec()));
    List<String> warnings;
    try {
      warnings = trial(controlPlane, old.isEmpty());
    } catch (InvalidField fault) {
      // A fault that was stored earlier must not stop the edits that Cluster API makes.
      if (readable.flatMap(ControlPlaneRules::faultOf).equals(Optional.of(fault.getMessage()))) {
        return List.of(fault.getMessage());
      }
      throw fault;
    }
    List<String> faults = startFaults(controlPlane);
    // A new control plane that has already served is being restored or moved, so its faults are
    // old.
    List<String> earlier =
        readable
            .map(ControlPlaneRules::startFaults)
            .orElse(
                Annotations.isTrue(controlPlane, DeletionAnnotations.SERVED) ? faults : List.of());
    return Stream.concat(Preflight.refuseNew(faults, earlier).stream(), warnings.stream()).toList();
  }

  private static List<String> startFaults(KamajiControlPlane controlPlane) {
    try {
      return Preflight.faultsBesideRanges(tenantOf(controlPlane)).stream()
          .map(Mapping::reword)
          .toList();
    } catch (InvalidField e) {
      return List.of();
    }
  }

  private static Tenant tenantOf(KamajiControlPlane controlPlane) {
    var endpoints =
        new ControlPlaneEndpoints(controlPlane, standIn(controlPlane), Optional.empty());
    return SpecRules.validate(TenantPlan.of(endpoints).wanted());
  }

  private static Optional<String> faultOf(KamajiControlPlane controlPlane) {
    try {
      trial(controlPlane, false);
      return Optional.empty();
    } catch (InvalidField e) {
      return Optional.of(e.getMessage());
    }
  }

  private static List<String> trial(KamajiControlPlane controlPlane, boolean isNew) {
    checkAddresses(controlPlane.getSpec().network());
    Tenant tenant = tenantOf(controlPlane);
    try {
      if (isNew) {
        ChangeRules.checkCreate(tenant);
      }
    } catch (InvalidField e) {
      throw new InvalidField(Mapping.reword(e.getMessage()));
    }
    return ChangeRules.warnings(tenant).stream().map(Mapping::reword).toList();
  }

  /** Repeats rules of the tenant's CRD, which {@link #trial} does not evaluate. */
  private static void checkAddresses(ControlPlaneNetwork network) {
    Optional<String> advertised = Text.given(network.advertiseAddress());
    if (advertised.isPresent() && Addresses.ip(advertised.get()).isEmpty()) {
      throw new InvalidField("spec.network.advertiseAddress", "must be an IP address");
    }
    ControlPlaneNetwork.LoadBalancer balancer = network.loadBalancerConfig();
    if (balancer != null
        && balancer.loadBalancerSourceRanges().stream()
            .anyMatch(range -> Addresses.cidr(range).isEmpty())) {
      throw new InvalidField(
          "spec.network.loadBalancerConfig.loadBalancerSourceRanges", "each entry must be a CIDR");
    }
  }

  public static void requireSpec(KamajiControlPlane controlPlane) {
    if (controlPlane.getSpec() == null) {
      Optional<String> fault = controlPlane.unreadableSpec().or(() -> Unreadable.in(controlPlane));
      throw new InvalidField(fault.orElse("spec: is missing"));
    }
    if (Text.given(controlPlane.getSpec().version()).isEmpty()) {
      throw new InvalidField("spec.version", "is empty; give a Kubernetes version");
    }
  }

  static Optional<String> objectionToVersion(
      Optional<KubernetesVersion> highestStarted, String present, String wanted) {
    Optional<KubernetesVersion> typed = KubernetesVersion.parse(present);
    if (typed.isPresent() && typed.equals(KubernetesVersion.parse(wanted))) {
      return Optional.empty();
    }
    try {
      KubernetesVersion version = VersionRule.supported(wanted);
      return highestStarted
          .flatMap(highest -> VersionRule.objection(highest, typed.orElse(highest), version))
          .map(
              text ->
                  text.replaceFirst(
                      "^unable to downgrade a \\w+", "spec.version: cannot downgrade"))
          .map(Mapping::reword);
    } catch (InvalidField e) {
      return Optional.of(Mapping.reword(e.getMessage()));
    }
  }

  private static void checkChange(KamajiControlPlane old, ControlPlaneSpec spec) {
    ControlPlaneSpec before = old.getSpec();
    ControlPlaneStatus status = old.statusOrEmpty();
    // Kamaji's provider reports only status.version.
    Optional<KubernetesVersion> highest =
        Text.given(status.highestStartedVersion())
            .or(() -> Text.given(status.version()))
            .flatMap(KubernetesVersion::parse);
    Optional<String> objection = objectionToVersion(highest, before.version(), spec.version());
    if (objection.isPresent()) {
      throw new InvalidField(objection.get());
    }
    if (status.wasInitialized() && !isHeldBack(status)) {

      requireUnmoved("spec.dataStoreSchema", before.dataStoreSchema(), spec.dataStoreSchema());
      if (Boolean.TRUE.equals(before.network().headless())
          != Boolean.TRUE.equals(spec.network().headless())) {
        throw new InvalidField("spec.network.headless", "cannot be changed");
      }
    }
  }

  /** Whether the stored spec was not applied, in which case a change may be the way back. */
  private static boolean isHeldBack(ControlPlaneStatus status) {
    return Conditions.find(status.conditions(), Step.TenantControlPlaneCreated.name())
        .filter(condition -> !Verdict.of(condition).holds())
        .isPresent();
  }

  private static void requireUnmoved(String path, @Nullable String before, @Nullable String now) {
    if (Text.given(before).isPresent()
        && Text.given(now).isPresent()
        && !Text.given(before).equals(Text.given(now))) {
      throw new InvalidField(
          path, "the data is in \"" + before + "\", and cannot be given another name");
    }
  }

  /** A placeholder Cluster, whose Service ranges accept whatever addresses the spec has. */
  private static Cluster standIn(KamajiControlPlane controlPlane) {
    boolean ipv6 =
        new ControlPlaneEndpoints(
                controlPlane, new Cluster(controlPlane.getMetadata(), null), Optional.empty())
            .advertised()
            .or(() -> Text.given(controlPlane.getSpec().network().serviceAddress()))
            .filter(Addresses::isIpv6)
            .isPresent();
    // Each pair covers every address; the first range gives the primary family.
    Cluster.Ranges services =
        new Cluster.Ranges(ipv6 ? List.of("::/0", "0.0.0.0/0") : List.of("0.0.0.0/0", "::/0"));
    return new Cluster(
        controlPlane.getMetadata(),
        new Cluster.Spec(false, new Cluster.Network(null, services, null, null), null, null));
  }
}
