package io.kamaji.model.status;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.ResourcesStatus;
import io.kamaji.api.tenant.ResourcesStatus.DeploymentSummary;
import io.kamaji.api.tenant.ResourcesStatus.ServiceSummary;
import io.kamaji.api.tenant.ResourcesStatus.VersionStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantState;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreOutage;
import io.kamaji.model.exposure.AdvertisedHost;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.exposure.RouteReport;
import io.kamaji.model.guest.CoreDns;
import io.kamaji.model.operation.WatchExpiry;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.storage.Quota;
import io.kamaji.model.tenant.Adoption;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.tenant.VersionRule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the findings of a pass into the tenant's status. Equal findings give an equal status. */
public record StatusReport(
    TenantControlPlane resource, Findings findings, Optional<Rollout> rollout, Instant now) {

  public TenantStatus status() {
    TenantStatus old = resource.statusOrEmpty();
    StoredEntries entries = new StoredEntries(resource, findings, Conditions.timestamp(now));
    Quota quota =
        new Quota(resource, findings.last(Finding.Ceiling.class).map(Finding.Ceiling::bytes));
    List<Condition> conditions = conditions(old, quota.verdict(entries.storage()));
    return new TenantStatus(
        findings.rollout().isPresent()
            ? resource.getMetadata().getGeneration()
            : old.observedGeneration(),
        conditions,
        findings
            .last(Finding.EndpointAssigned.class)
            .map(found -> found.address().toString())
            .orElse(old.controlPlaneEndpoint()),
        entries.storage(),
        entries.certificates(),
        entries.kubeconfigs(),
        resources(old, conditions),
        entries.kubeadmConfig(),
        entries.kubeadmPhases(),
        entries.addons(),
        findings
            .last(Finding.SleepProgress.class)
            .map(Finding.SleepProgress::status)
            .orElse(Optional.ofNullable(old.sleep()))
            .orElse(null),
        new Adoption(resource).time().map(Conditions::timestamp).orElse(null),
        resource.binding().map(binding -> afterTrial(binding, conditions)).orElse(null));
  }

  private TenantStatus.ClassBinding afterTrial(
      TenantStatus.ClassBinding binding, List<Condition> conditions) {
    if (!binding.awaitsVerdict()) {
      return binding;
    }
    // Scaled to zero, it would never be Ready, and would halt the wave.
    if (resource.getSpec().controlPlane().deployment().replicas() == 0) {
      return binding.with(TenantStatus.Trial.None);
    }
    boolean passed =
        Conditions.isTrue(conditions, Stage.READY)
            && findings.rollout().filter(applied -> !applied.queued()).isPresent()
            && !Conditions.isFalse(conditions, Feature.AddonsReady.name());
    return binding.with(passed ? TenantStatus.Trial.Passed : TenantStatus.Trial.Running);
  }

  private List<Condition> conditions(TenantStatus old, Optional<Verdict> quota) {
    Conditions writer =
        new Conditions(old.conditions(), resource.getMetadata().getGeneration(), now);
    Verdict ready =
        findings
            .partsOfReady()
            .filter(verdict -> !verdict.holds())
            .findFirst()
            .orElse(Verdict.yes("Ready", "The admin kubeconfig works and workers can join."));
    List<Condition> conditions = new ArrayList<>(List.of(writer.of(Stage.READY, ready)));
    for (Stage stage : Stage.values()) {
      Optional<Verdict> verdict = findings.on(stage);
      if (verdict.isEmpty() && stage == Stage.ControlPlaneReady) {
        verdict = rollout.map(found -> found.verdict(now));
      }
      verdict
          .map(found -> writer.of(stage.name(), found))
          .or(() -> stage.of(resource))
          .ifPresent(conditions::add);
    }
    // No part of Ready: a tenant past its quota still serves.
    quota.ifPresent(verdict -> conditions.add(writer.of(Quota.CONDITION, verdict)));
    for (Feature feature : Feature.values()) {
      findings
          .on(feature)
          .map(judged -> judged.verdict().map(verdict -> writer.of(feature.name(), verdict)))
          .orElseGet(() -> feature.of(resource))
          .ifPresent(conditions::add);
    }
    return conditions;
  }

  private ResourcesStatus resources(TenantStatus status, List<Condition> conditions) {
    ResourcesStatus old =
        requireNonNullElse(
            status.kubernetesResources(), new ResourcesStatus(null, null, null, null, null));
    Optional<Finding.RoutesApplied> routes = findings.last(Finding.RoutesApplied.class);
    return new ResourcesStatus(
        version(status, conditions),
        rollout.map(found -> deployment(found, old.deployment())).orElse(null),
        findings
            .last(Finding.ServiceApplied.class)
            .map(found -> service(found.service(), resource.getSpec().networkProfile().port()))
            .orElse(old.service()),
        routes.isEmpty()
            ? old.ingress()
            : routes.get().ingress().map(StatusReport::ingress).orElse(null),
        routes.isEmpty()
            ? old.gateway()
            : routes.get().apiRoute().map(RouteReport::status).orElse(null));
  }

  private VersionStatus version(TenantStatus status, List<Condition> conditions) {
    Optional<String> installed = status.version().map(VersionStatus::version).flatMap(Text::given);
    Optional<Verdict> inside =
        Conditions.find(conditions, Stage.TenantConfigured.name()).map(Verdict::of);
    boolean migrating =
        !findings.has(Finding.MigrationWaits.class)
            && findings
                .migration()
                .or(new TenantStorageState(resource)::migration)
                .filter(migration -> migration.phase().isUnderWay())
                .isPresent();
    TenantState ofPods =
        migrating
            ? TenantState.Migrating
            : rollout
                .map(found -> state(found, installed, inside))
                .orElse(installed.isEmpty() ? TenantState.Provisioning : TenantState.NotReady);
    // One object that the tenant refuses, or a bad patch, must not leave its add-ons a version
    // behind for good.
    boolean refused =
        findings
            .on(Stage.TenantConfigured)
            .filter(
                verdict ->
                    List.of(Stage.TENANT_REFUSED, Stage.INVALID_PATCH).contains(verdict.reason()))
            .isPresent();
    // A tenant that can wake does so for an upgrade, which is finished only once it has run.
    boolean awaitsWaking =
        installed.isPresent()
            && rollout.filter(Rollout::isWakeable).isPresent()
            && VersionRule.highestStarted(resource, List.of()).isPresent();
    boolean settled =
        findings.rollout().isPresent()
            && (ofPods == TenantState.Ready
                || (ofPods == TenantState.Sleeping && !awaitsWaking)
                || (refused && findings.rollout().get().hasSucceeded(now)));
    TenantState state =
        ofPods == TenantState.Ready && AdvertisedHost.isObjectionIn(conditions)
            ? TenantState.NotReady
            : ofPods;
    boolean limited =
        (resource.getSpec() != null && !resource.getSpec().blockedOperations().isEmpty())
            || Conditions.isFalse(conditions, Quota.CONDITION);
    return new VersionStatus(
        !settled
            ? installed.orElse(null)
            : findings
                .last(Finding.HeldAt.class)
                .map(held -> held.version().tag())
                .orElse(resource.getSpec().kubernetes().version()),
        VersionRule.highestStarted(resource, rollout.map(Rollout::pods).orElse(List.of()))
            .map(KubernetesVersion::tag)
            .orElse(null),
        StoreOutage.isReportedIn(conditions)
            ? TenantState.NotReady
            : state == TenantState.Ready && limited ? TenantState.WriteLimited : state);
  }

  private TenantState state(Rollout rollout, Optional<String> installed, Optional<Verdict> inside) {
    if (rollout.isAsleep()) {
      return new WatchExpiry(resource).isPending() ? TenantState.NotReady : TenantState.Sleeping;
    }
    boolean failing = rollout.fault(now).isPresent();
    if (!rollout.isServing() || (failing && !rollout.isReplacingPods())) {
      return TenantState.NotReady;
    }
    if (rollout.hasSucceeded(now) && inside.filter(CoreDns::isApplied).isPresent()) {
      return TenantState.Ready;
    }
    if (rollout.hasSucceeded(now)
        && inside.filter(verdict -> verdict.reason().equals(Stage.INVALID_PATCH)).isPresent()) {
      return TenantState.NotReady;
    }
    if (rollout.isChangingAuthority()) {
      return TenantState.CertificateAuthorityRotating;
    }
    Optional<KubernetesVersion> from = installed.flatMap(KubernetesVersion::parse);
    if (from.isEmpty()) {
      return TenantState.Provisioning;
    }
    if (rollout.version().filter(to -> !to.equals(from.get())).isPresent()) {
      return TenantState.Upgrading;
    }
    boolean stuckInside =
        rollout.hasSucceeded(now)
            && inside.filter(verdict -> !Stage.isConfiguring(verdict)).isPresent();
    return failing || stuckInside ? TenantState.NotReady : TenantState.Updating;
  }

  private DeploymentSummary deployment(Rollout rollout, @Nullable DeploymentSummary old) {
    DeploymentStatus status = rollout.status();
    ObjectMeta metadata = rollout.deployment().getMetadata();
    Function<@Nullable String, DeploymentSummary> asOf =
        time ->
            new DeploymentSummary(
                metadata.getName(),
                metadata.getNamespace(),
                Labels.NAME + "=" + metadata.getName(),
                status.getObservedGeneration(),
                status.getReplicas(),
                status.getUpdatedReplicas(),
                status.getReadyReplicas(),
                status.getAvailableReplicas(),
                status.getUnavailableReplicas(),
                status.getTerminatingReplicas(),
                status.getCollisionCount(),
                status.getConditions(),
                time);
    return old != null && old.equals(asOf.apply(old.lastUpdate()))
        ? old
        : asOf.apply(Conditions.timestamp(now));
  }

  private static ResourcesStatus.IngressSummary ingress(Ingress ingress) {
    return new ResourcesStatus.IngressSummary(
        ingress.getMetadata().getName(),
        ingress.getMetadata().getNamespace(),
        ingress.getStatus() == null ? null : ingress.getStatus().getLoadBalancer());
  }

  static ServiceSummary service(Service service, int port) {
    ServiceStatus status = requireNonNullElse(service.getStatus(), new ServiceStatus());
    List<LoadBalancerIngress> ingress =
        ControlPlaneService.balancers(service).stream()
            .map(entry -> entry.edit().withPorts(List.of()).build())
            .toList();
    return new ServiceSummary(
        service.getMetadata().getName(),
        service.getMetadata().getNamespace(),
        port,
        new LoadBalancerStatus(ingress),
        status.getConditions());
  }
}
