package io.kamaji.controller.tenant;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.tenant.operation.CaRotationStep;
import io.kamaji.controller.tenant.operation.EncryptionStep;
import io.kamaji.controller.tenant.operation.MigrationStep;
import io.kamaji.controller.tenant.operation.RestoreHold;
import io.kamaji.controller.tenant.operation.ServiceAccountRotationStep;
import io.kamaji.controller.tenant.pass.Progress;
import io.kamaji.controller.tenant.step.CertificateStep;
import io.kamaji.controller.tenant.step.ExposureStep;
import io.kamaji.controller.tenant.step.GuestStep;
import io.kamaji.controller.tenant.step.LayoutStep;
import io.kamaji.controller.tenant.step.NetworkPolicyStep;
import io.kamaji.controller.tenant.step.StoredLeaves;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.controller.tenant.step.UpgradeGate;
import io.kamaji.controller.tenant.step.WorkloadStep;
import io.kamaji.controller.tenant.storage.OverrideStep;
import io.kamaji.controller.tenant.storage.PlacementStep;
import io.kamaji.controller.tenant.storage.RetainedRecords;
import io.kamaji.controller.tenant.storage.StorageStep;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.Usages;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreOutage;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.guest.CoreDns;
import io.kamaji.model.guest.JoinObjects;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.operation.UpgradeCheck;
import io.kamaji.model.preflight.PatchFaults;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.status.Findings;
import io.kamaji.model.storage.Quota;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.Adoption;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.validation.ChangeRules;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.model.workload.PodInputs;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreUsage;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** The order of steps for a living tenant. Each returns a value or throws what it waits for. */
@Singleton
public final class TenantPass {
  private static final Logger LOG = Logger.getLogger(TenantPass.class);
  private static final Duration WHILE_MIGRATING = Duration.ofSeconds(2);

  private final Caches caches;
  private final PassCaches passCaches;
  private final ResourceWriter writer;
  private final PlacementStep placementStep;
  private final MigrationStep migrationStep;
  private final StorageStep storageStep;
  private final LayoutStep layoutStep;
  private final OverrideStep overrideStep;
  private final ExposureStep exposureStep;
  private final CertificateStep certificateStep;
  private final UpgradeGate upgradeGate;
  private final WorkloadStep workloadStep;
  private final GuestStep guestStep;
  private final EncryptionStep encryptionStep;
  private final CaRotationStep rotationStep;
  private final ServiceAccountRotationStep serviceAccountStep;
  private final NetworkPolicyStep policyStep;
  private final RestoreHold restoreHold;
  private final RetainedRecords leftRecords;
  private final Usages usages;
  private final Clock clock;

  TenantPass(
      Caches caches,
      PassCaches passCaches,
      ResourceWriter writer,
      PlacementStep placementStep,
      MigrationStep migrationStep,
      StorageStep storageStep,
      LayoutStep layoutStep,
      OverrideStep overrideStep,
      ExposureStep exposureStep,
      CertificateStep certificateStep,
      UpgradeGate upgradeGate,
      WorkloadStep workloadStep,
      GuestStep guestStep,
      EncryptionStep encryptionStep,
      CaRotationStep rotationStep,
      ServiceAccountRotationStep serviceAccountStep,
      NetworkPolicyStep policyStep,
      RestoreHold restoreHold,
      RetainedRecords leftRecords,
      Usages usages,
      Clock clock) {
    this.caches = caches;
    this.passCaches = passCaches;
    this.writer = writer;
    this.placementStep = placementStep;
    this.migrationStep = migrationStep;
    this.storageStep = storageStep;
    this.layoutStep = layoutStep;
    this.overrideStep = overrideStep;
    this.exposureStep = exposureStep;
    this.certificateStep = certificateStep;
    this.upgradeGate = upgradeGate;
    this.workloadStep = workloadStep;
    this.guestStep = guestStep;
    this.encryptionStep = encryptionStep;
    this.rotationStep = rotationStep;
    this.serviceAccountStep = serviceAccountStep;
    this.policyStep = policyStep;
    this.restoreHold = restoreHold;
    this.leftRecords = leftRecords;
    this.usages = usages;
    this.clock = clock;
  }

  /** Returns how long the tenant can be left alone. */
  Duration run(Progress progress, TenantMode mode) {
    Findings findings = progress.findings();
    recordHistory(progress);
    Optional<StoreUsage> usage = usages.news(progress.resource());
    usage.ifPresent(findings::usage);
    Tenant checked = SpecRules.validate(progress.resource());
    ChangeRules.checkStorage(checked.storageState(), checked);

    progress.enter(Stage.DataStoreReady);
    Tenant placed = placementStep.ensure(progress, checked);
    MigrationStep.Stance migration = migrationStep.follow(progress, placed, mode);
    StorageStep.Provisioned storage = storageStep.ensure(progress, placed, migration.isFenced());
    findings.provisioned(storage.store(), storage.names(), storage.secrets());
    record(
        progress,
        Map.of(
            Annotations.DATASTORE_SCHEMA,
            storage.names().schema(),
            Annotations.DATASTORE_USER,
            storage.names().user()));
    layoutStep.check(placed, storage);
    Tenant tenant =
        layoutStep.settleIpFamilies(placed, storage, families -> record(progress, families));
    OverrideStep.Provisioned overrides =
        overrideStep.ensure(
            progress,
            tenant,
            storage,
            stores ->
                record(
                    progress,
                    new TenantStorageState(progress.resource()).annotationClaiming(stores)));
    boolean provisioned = storage.verdict().holds();
    progress.leave(judgeStores(progress, mode, migration.verdict(), storage, overrides));

    Optional<Verdict> restoring = restoreHold.follow(progress, tenant, mode, provisioned);
    if (restoring.isPresent()) {
      forget(ResourceID.fromResource(tenant.resource()));
      throw new Blocked(restoring.get());
    }

    progress.enter(Stage.EndpointReady);
    passCaches.fill();
    ExposureStep.Exposed exposed = exposureStep.ensure(tenant, findings);
    Endpoint endpoint = exposed.endpoint();
    progress.leave(exposed.verdict());

    progress.enter(Stage.CertificatesReady);
    CertificateStep.Issued issued = certificateStep.ensure(tenant, endpoint, storage.holdsData());
    findings.secrets(issued.secrets());
    findings.checksums(certificateStep.kubeconfigChecksums(tenant));
    Optional<SecretData> encryption = encryptionStep.ensure(progress, tenant, storage.holdsData());
    recordAuthority(progress, issued);
    leftRecords.keepKeysIfRetained(progress.resource(), storage.claim());
    progress.leave(Verdict.yes("Issued", "Every certificate and kubeconfig is valid."));

    progress.enter(Stage.ControlPlaneReady);
    Map<TenantSecret, SecretData> secrets = new EnumMap<>(issued.secrets());
    secrets.putAll(storage.secrets());
    encryption.ifPresent(keys -> secrets.put(TenantSecret.ENCRYPTION, keys));
    TenantAccess access =
        new TenantAccess(
            tenant, exposed.service(), caches.podsOf(tenant.resource()), endpoint, issued);
    UpgradeCheck.Decision upgrade = upgradeGate.check(progress, mode, access);
    Tenant target = upgrade.heldAt().map(tenant::at).orElse(tenant);
    PodInputs inputs =
        new PodInputs(
            exposureStep.forPods(target, exposed),
            storage.wiring(
                overrides.detours(),
                workloadStep.kineImage(tenant),
                workloadStep.kineOptions(tenant)),
            secrets);
    policyStep.ensure(progress, tenant, inputs.store(), storage.holdsData());
    Rollout rollout =
        workloadStep.ensure(
            target,
            endpoint,
            inputs,
            findings,
            migrationStep.keepsPodsStopped(tenant, migration, provisioned) ? 0 : mode.pods());
    restoreHold.resumed(progress);
    migrationStep.confirm(progress, migration, rollout, access);
    if (rollout.isSettled()) {
      policyStep.dropEarlierStores(progress, tenant, inputs.store());
    }
    upgradeGate.announce(progress, tenant, upgrade);
    Optional<Verdict> unguarded = workloadStep.ensureBudget(target, rollout);
    upgrade.heldAt().ifPresent(findings::heldAt);
    progress.leave(
        upgrade.objection().or(() -> unguarded).orElseGet(() -> rollout.verdict(clock.instant())));

    progress.enter(Stage.TenantConfigured);
    Quota quota = new Quota(tenant.resource());
    Verdict configured =
        guestStep.ensure(
            target,
            rollout,
            access,
            exposed.host(),
            storage.endpoints(),
            usage.map(quota::isExceededBy).orElseGet(quota::isExceeded));
    if (CoreDns.isApplied(configured)) {
      findings.configured(JoinObjects.clusterInfo(endpoint, issued.ca().bundle()));
    }
    progress.leave(
        PatchFaults.verdict(target).filter(unused -> configured.holds()).orElse(configured));

    findings.judge(
        Feature.SecretsEncrypted,
        encryption.flatMap(
            keys ->
                encryptionStep.advance(
                    progress, mode, keys, rollout, access, inputs.store().usesKine())));
    findings.judge(
        Feature.CARotated, rotationStep.advance(mode, rollout, access, configured.holds()));
    findings.judge(
        Feature.ServiceAccountKeyRotated, serviceAccountStep.advance(mode, rollout, access));
    return migration.needsWatching()
        ? WHILE_MIGRATING
        : certificateStep.untilRenewal(tenant, secrets);
  }

  /**
   * For a tenant whose pass did not get as far as its Deployment. Its pods run on, so their
   * certificates must not expire while it waits.
   */
  void renewLeaves(TenantControlPlane tenant) {
    Optional<Deployment> live = caches.deploymentOf(tenant);
    if (live.isEmpty() || tenant.isMarkedForDeletion()) {
      return;
    }
    try {
      StoredLeaves leaves = certificateStep.storedLeaves(tenant);
      Map<TenantSecret, SecretData> renewed = leaves.renew();
      if (leaves.couldStart(live.get())) {
        workloadStep.follow(tenant, live.get(), renewed);
      }
    } catch (KubernetesClientException e) {
      LOG.warnf(
          "TenantControlPlane %s: the pods cannot be rolled for their new certificates: %s",
          caches.tenants.getKey(tenant), ApiErrors.describe(e));
    }
  }

  private Verdict judgeStores(
      Progress progress,
      TenantMode mode,
      Optional<Verdict> move,
      StorageStep.Provisioned storage,
      OverrideStep.Provisioned overrides) {
    Optional<Verdict> moving = move.filter(unused -> storage.verdict().holds());
    // A tenant with no pods misses no writes, and a restore or a move must be able to go on.
    if (mode.pods() > 0 && mode.activity() != TenantMode.Activity.MIGRATING) {
      Optional<Verdict> refusal =
          StoreOutage.among(
              Stream.concat(Stream.of(storage.store()), overrides.stores().stream()).toList(),
              moving);
      if (refusal.isPresent()) {
        return refusal.get();
      }
    }
    Verdict verdict = moving.or(overrides::outage).orElse(storage.verdict());
    if (move.isEmpty() && !verdict.holds()) {
      progress.findings().storeOutOfReach();
    }
    return verdict;
  }

  /** Ends whatever the steps keep going for a tenant between passes. */
  void forget(ResourceID tenant) {
    migrationStep.forget(tenant);
    exposureStep.forget(tenant);
    upgradeGate.forget(tenant);
    workloadStep.forget(tenant);
    guestStep.forget(tenant);
    encryptionStep.forget(tenant);
    rotationStep.forget(tenant);
    serviceAccountStep.forget(tenant);
  }

  /** Whether a migration that was told to end may still be writing to a store. */
  public boolean isMigrating(ResourceID tenant) {
    return migrationStep.isWorking(tenant);
  }

  /**
   * Recorded first: the pod or the status that proves it may be gone when a later step succeeds.
   */
  private void recordHistory(Progress progress) {
    TenantControlPlane resource = progress.resource();
    Map<String, String> history = new HashMap<>();
    VersionRule.highestStarted(resource, caches.podsOf(resource))
        .ifPresent(version -> history.put(Annotations.HIGHEST_STARTED_VERSION, version.tag()));
    Function<TenantSecret, SecretData> secrets =
        secret ->
            caches
                .secrets
                .find(
                    resource.getMetadata().getNamespace(),
                    secret.nameFor(resource.getMetadata().getName()))
                .map(SecretData::of)
                .orElse(SecretData.EMPTY);
    new Adoption(resource)
        .timeToRecord(() -> StoreSecrets.areKamajis(secrets), clock.instant())
        .ifPresent(time -> history.put(Annotations.ADOPTED, Conditions.timestamp(time)));
    if (!resource.hasFinalizer(Finalizers.TENANT)) {
      history.put(StoreAnnotations.OWN_FINALIZER, "true");
    }
    record(progress, history);
    progress.wrote(
        writer.unmark(
            progress.resource(), Finalizers.TENANT_SOOT, Annotations.SOOT, caches.tenants));
  }

  /** The finalizer goes on with the first record, before any outside effect. */
  private void record(Progress progress, Map<String, String> annotations) {
    progress.wrote(
        writer.mark(progress.resource(), Finalizers.TENANT, annotations, caches.tenants));
  }

  private void recordAuthority(Progress progress, CertificateStep.Issued issued) {
    String fingerprint = issued.ca().fingerprint();
    Optional<String> before = Annotations.on(progress.resource(), Annotations.CA_FINGERPRINT);
    record(progress, Map.of(Annotations.CA_FINGERPRINT, fingerprint));
    if (!before.orElse(fingerprint).equals(fingerprint) && issued.rotation().phase().isEmpty()) {
      writer.event(
          progress.resource(),
          true,
          "CertificateAuthorityChanged",
          "The CA has a new key. Workers and copies of kubeconfigs that trust the old one must be"
              + " given the new one.");
    }
  }
}
