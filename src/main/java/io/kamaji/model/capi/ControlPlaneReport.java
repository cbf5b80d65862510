package io.kamaji.model.capi;

import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.ControlPlaneStatus;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.ResourcesStatus.DeploymentSummary;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.addon.AddonVerdicts;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreOutage;
import io.kamaji.model.operation.WatchExpiry;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.KubernetesVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what a pass found into the control plane's status. Equal findings give an equal status. */
public record ControlPlaneReport(
    KamajiControlPlane controlPlane,
    Map<Step, Verdict> verdicts,
    Optional<TenantControlPlane> tenant,
    Instant now) {
  private static final String INITIALIZED = "KamajiControlPlaneIsInitialized";
  private static final String SERVING = "KamajiControlPlaneIsReady";
  private static final String AVAILABLE = "Available";
  private static final String PAUSED = "Paused";
  private static final String LEASE = "ProviderLeaseHeld";

  /** The reasons that belong to a control plane's normal life, and so are not warnings. */
  private static final Set<String> ROUTINE =
      Set.of(
          "WaitingForCluster",
          "WaitingForAddress",
          "WaitingForLoadBalancer",
          "WaitingForSecrets",
          "Provisioning",
          "Starting",
          "RollingOut",
          "Configuring",
          AddonVerdicts.APPLYING,
          AddonVerdicts.NO_NODES,
          "Sleeping",
          WatchExpiry.REASON,
          "Deleting",
          AVAILABLE,
          PAUSED);

  public ControlPlaneStatus status() {
    ControlPlaneStatus old = controlPlane.statusOrEmpty();
    boolean initialized = isInitialized();
    int updated = count(DeploymentSummary::updatedReplicas);
    // If the tenant could not be read, the versions that were last reported stay.
    boolean unseen = tenant.isEmpty();
    return new ControlPlaneStatus(
        controlPlane.getMetadata().getGeneration(),
        conditions(),
        initialized,
        new ControlPlaneStatus.Initialization(initialized),
        serving().holds(),
        unseen ? old.version() : tagOf(TenantProgress::installed),
        progress().map(TenantProgress::versions).orElse(old.versions()),
        unseen ? old.highestStartedVersion() : tagOf(TenantProgress::highestStarted),
        Takeover.appliedGeneration(controlPlane, tenant).orElse(null),
        count(DeploymentSummary::replicas),
        count(DeploymentSummary::readyReplicas),
        count(DeploymentSummary::availableReplicas),
        count(DeploymentSummary::unavailableReplicas),
        updated,
        updated,
        progress()
            .flatMap(TenantProgress::deployment)
            .map(DeploymentSummary::selector)
            .orElse(null),
        true,
        null,
        null);
  }

  /** The conditions of a paused control plane: only Paused changes. */
  public static List<Condition> paused(KamajiControlPlane controlPlane, Instant now) {
    String message =
        "The Cluster has spec.paused, or this object the annotation " + ClusterApi.PAUSED + ".";
    return with(controlPlane, PAUSED, Verdict.yes(PAUSED, message), now);
  }

  /** The conditions if the Cluster cannot be read: Paused is Unknown, and the others stay. */
  public static List<Condition> perhapsPaused(
      KamajiControlPlane controlPlane, Verdict cause, Instant now) {
    String message = "Cannot read the Cluster. " + cause.message();
    return with(controlPlane, PAUSED, Verdict.unknown(cause.reason(), message), now);
  }

  public static List<Condition> awaitingLease(
      KamajiControlPlane controlPlane, String message, Instant now) {
    return with(controlPlane, LEASE, Verdict.no("WaitingForLease", message), now);
  }

  /** The verdicts that deserve an Event: becoming available, and each new wait or fault, once. */
  public static List<Verdict> news(List<Condition> before, List<Condition> after) {
    // Several steps can wait for the same thing under different reasons; only the first counts.
    Set<String> said = new HashSet<>();
    Set<String> known =
        noteworthy(before)
            .filter(verdict -> said.add(verdict.message()))
            .map(Verdict::reason)
            .collect(Collectors.toCollection(HashSet::new));
    return noteworthy(after)
        .filter(verdict -> said.add(verdict.message()) && known.add(verdict.reason()))
        .toList();
  }

  public static boolean isRoutine(Verdict verdict) {
    return ROUTINE.contains(verdict.reason());
  }

  private static Stream<Verdict> noteworthy(List<Condition> conditions) {
    return conditions.stream()
        // Being awake is no fault, and Available already reports that the control plane sleeps.
        .filter(condition -> !condition.getType().equals(Feature.Asleep.name()))
        .map(Verdict::of)
        .filter(verdict -> verdict.reason() != null && !verdict.reason().startsWith("Not"))
        .filter(verdict -> !verdict.reason().equals(Step.SUCCEEDED))
        .filter(
            verdict ->
                !verdict.holds()
                    || Set.of(AVAILABLE, PAUSED, "AddressMismatch").contains(verdict.reason()));
  }

  private static List<Condition> with(
      KamajiControlPlane controlPlane, String type, Verdict verdict, Instant now) {
    List<Condition> conditions = new ArrayList<>(controlPlane.statusOrEmpty().conditions());
    conditions.removeIf(old -> old.getType().equals(type));
    conditions.add(writer(controlPlane, now).of(type, verdict));
    return conditions;
  }

  private static Conditions writer(KamajiControlPlane controlPlane, Instant now) {
    return new Conditions(
        controlPlane.statusOrEmpty().conditions(), controlPlane.getMetadata().getGeneration(), now);
  }

  private List<Condition> conditions() {
    Conditions writer = writer(controlPlane, now);
    Verdict serving = serving();
    Verdict available =
        new Verdict(
            serving.status(), serving.holds() ? AVAILABLE : "NotAvailable", serving.message());
    Condition ready = writer.of(Stage.READY, available);
    if (!serving.holds()) {
      // The old contract's summaries rank a false condition that has no severity below a true one.
      ready.setAdditionalProperty("severity", isRoutine(serving) ? "Info" : "Warning");
    }
    List<Condition> conditions = new ArrayList<>(List.of(writer.of(AVAILABLE, available), ready));
    for (Step step : Step.values()) {
      if (step != Step.FoundExternalReferenceClient || controlPlane.remote().isPresent()) {
        conditions.add(writer.of(step.name(), verdictOf(step)));
      }
    }
    conditions.add(
        writer.of(
            INITIALIZED,
            isInitialized()
                ? Step.succeeded("The API has served, and both Secrets were written.")
                : serving));
    conditions.add(writer.of(SERVING, serving));

    boolean rolling = progress().filter(TenantProgress::isRollingOut).isPresent();
    int wanted =
        tenant
            .map(TenantControlPlane::getSpec)
            .map(spec -> spec.controlPlane().deployment().replicas())
            .orElse(0);
    int pods = count(DeploymentSummary::replicas);
    conditions.add(flag(writer, "RollingOut", rolling, "Pods are being replaced."));
    boolean sleeps = progress().filter(TenantProgress::sleepsUntilNeeded).isPresent();
    conditions.add(
        flag(writer, "ScalingUp", pods < wanted && !sleeps, "Scaling up to " + wanted + "."));
    conditions.add(
        flag(writer, "ScalingDown", pods > wanted && !rolling, "Scaling down to " + wanted + "."));
    conditions.add(flag(writer, PAUSED, false, ""));
    // These ask something of the cluster's owner, who may never look at its tenant.
    for (Feature feature :
        List.of(
            Feature.DataStoreAsSpecified,
            Feature.WatchesResumed,
            Feature.SharedAddressReady,
            Feature.AddonsReady)) {
      tenant
          .flatMap(feature::of)
          .map(
              found ->
                  new Verdict(
                      found.getStatus(), found.getReason(), Mapping.reword(found.getMessage())))
          .ifPresent(verdict -> conditions.add(writer.of(feature.name(), verdict)));
    }
    tenant
        .flatMap(Feature.Asleep::of)
        .ifPresent(found -> conditions.add(writer.of(Feature.Asleep.name(), Verdict.of(found))));
    return conditions;
  }

  private static Condition flag(Conditions writer, String type, boolean holds, String message) {
    return writer.of(type, holds ? Verdict.yes(type, message) : Verdict.no("Not" + type, ""));
  }

  /** A step that was not reached takes the verdict of the last failed step before it. */
  private Verdict verdictOf(Step step) {
    if (verdicts.containsKey(step)) {
      return verdicts.get(step);
    }
    return verdicts.entrySet().stream()
        .filter(entry -> entry.getKey().compareTo(step) < 0 && !entry.getValue().holds())
        .max(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .or(() -> verdicts.values().stream().filter(verdict -> !verdict.holds()).findFirst())
        .orElseThrow();
  }

  private Verdict serving() {
    if (progress().isEmpty()) {
      return verdictOf(Step.KubeadmResourcesCreated);
    }
    TenantProgress progress = progress().orElseThrow();
    if (progress.isAsleep()) {
      return Verdict.no("Sleeping", "spec.replicas is 0. Raise it to wake the control plane.");
    }
    if (progress.sleepsUntilNeeded()) {
      return Verdict.no("Sleeping", "The control plane sleeps until it is needed.");
    }
    if (!progress.isServing()
        || StoreOutage.isReportedIn(progress.tenant().statusOrEmpty().conditions())
        || !(progress.isConfigured() || isInitialized())) {
      return TenantProgress.waitOf(progress.tenant(), "Starting");
    }
    return hasSecrets() || Boolean.TRUE.equals(controlPlane.statusOrEmpty().ready())
        ? Step.succeeded("The API server is serving.")
        : verdictOf(Step.KubeadmResourcesCreated);
  }

  private boolean isInitialized() {
    ControlPlaneStatus old = controlPlane.statusOrEmpty();
    // A move or a restore drops status, but the tenant still records that it has run.
    boolean rebuilt =
        old.initialized() == null
            && old.initialization() == null
            && progress().flatMap(TenantProgress::highestStarted).isPresent();
    boolean serves =
        progress().filter(found -> found.isServing() && found.isConfigured()).isPresent();
    return old.wasInitialized() || (hasSecrets() && (rebuilt || serves));
  }

  private @Nullable String tagOf(Function<TenantProgress, Optional<KubernetesVersion>> version) {
    return progress().flatMap(version).map(KubernetesVersion::tag).orElse(null);
  }

  private boolean hasSecrets() {
    return verdictOf(Step.KubeadmResourcesCreated).holds();
  }

  private int count(Function<DeploymentSummary, @Nullable Integer> field) {
    return progress().map(found -> found.count(field)).orElse(0);
  }

  private Optional<TenantProgress> progress() {
    return tenant.map(TenantProgress::new);
  }
}
