package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.controller.tenant.pass.Progress;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.controller.tenant.pass.TenantSecrets;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestException;
import io.kamaji.guest.GuestOperations;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.KeyRing;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.runtime.Background;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Keeps a tenant's encryption keys, and takes a change of key one step on when the pods allow. */
@Singleton
public final class EncryptionStep {
  private final Executor rewriters = Threads.unbounded("rewrite-secrets");
  private final SecureRandom random = new SecureRandom();
  private final Background<ResourceID, Boolean> rewrites;
  private final TenantSecrets secrets;
  private final GuestOperations visits;
  private final TenantObjects objects;
  private final ResourceWriter writer;
  private final Caches caches;

  EncryptionStep(
      TenantSecrets secrets,
      GuestOperations visits,
      TenantObjects objects,
      ResourceWriter writer,
      Caches caches,
      TenantWakeups wakeups) {
    this.rewrites = new Background<>(Duration.ofHours(1), wakeups::wake);
    this.secrets = secrets;
    this.visits = visits;
    this.objects = objects;
    this.writer = writer;
    this.caches = caches;
  }

  /** The keys that the pods are to have, if the tenant has any to do with encryption. */
  public Optional<SecretData> ensure(Progress progress, Tenant tenant, boolean storeHoldsData) {
    if (!tenant.spec().encrypts()
        && !EncryptionSecret.isRecorded(tenant.resource())
        && !hasKeySecret(tenant)) {
      return Optional.empty();
    }
    boolean isNew = !storeHoldsData && !tenant.storageState().hasKeys();
    SecretData data =
        secrets.ensure(
            tenant,
            TenantSecret.ENCRYPTION,
            EncryptionSecret.following(tenant, isNew, () -> KeyRing.Key.generate(random)));
    if (!new EncryptionSecret(data).ring().keys().isEmpty()) {
      progress.wrote(
          writer.annotate(
              progress.resource(), Annotations.ENCRYPTED, Optional.of("true"), caches.tenants));
    }
    return Optional.of(data);
  }

  /** The rollout is the one that was given {@code data}. */
  public Optional<Verdict> advance(
      Progress progress,
      TenantMode mode,
      SecretData data,
      Rollout rollout,
      TenantAccess access,
      boolean onKine) {
    Tenant tenant = access.tenant();
    EncryptionSecret secret = new EncryptionSecret(data);
    KeyRing ring = secret.ring();
    boolean tidy = secret.withoutEarlierFiles().equals(data);
    if (ring.step() == KeyRing.Step.REST && tidy && !ring.keys().isEmpty()) {
      return Optional.of(
          Verdict.yes(
              "Encrypted",
              "Every Secret is stored under " + ring.writer() + ", which is the only key."));
    }
    Optional<String> objection = mode.objectionTo(Operation.ROTATE);
    if (objection.isPresent()) {
      return objection.map(cause -> Verdict.no("Waiting", cause));
    }
    if (!rollout.isSettled()) {
      return Optional.of(waitingForPods(ring));
    }
    if (ring.step() == KeyRing.Step.REWRITE) {
      Optional<Verdict> unfinished = rewrite(ring, rollout, access, onKine);
      if (unfinished.isPresent()) {
        return unfinished;
      }
    }
    forget(ResourceID.fromResource(tenant.resource()));
    if (ring.keys().isEmpty()) {
      progress.wrote(
          writer.annotate(
              progress.resource(), Annotations.ENCRYPTED, Optional.empty(), caches.tenants));
      objects.remove(tenant, TenantSecret.ENCRYPTION.nameFor(tenant.name()), caches.secrets);
      return Optional.empty();
    }
    secrets.replace(
        tenant,
        TenantSecret.ENCRYPTION,
        data,
        new EncryptionSecret(secret.withoutEarlierFiles()).with(ring.next()));
    return Optional.of(waitingForPods(ring.next()));
  }

  public void forget(ResourceID tenant) {
    rewrites.forget(tenant);
  }

  /** Whoever owns it: a tenant that is created again from an older manifest has no other record. */
  private boolean hasKeySecret(Tenant tenant) {
    return caches
        .secrets
        .find(tenant.namespace(), TenantSecret.ENCRYPTION.nameFor(tenant.name()))
        .filter(secret -> tenant.name().equals(secret.getMetadata().getLabels().get(Labels.NAME)))
        .isPresent();
  }

  private Optional<Verdict> rewrite(
      KeyRing ring, Rollout rollout, TenantAccess access, boolean onKine) {
    if (!rollout.isServing()) {
      return Optional.of(
          Verdict.no("Sleeping", "The stored Secrets are rewritten once the tenant is awake."));
    }
    GuestAccess admin = access.asSuperAdmin();
    try {
      return rewrites
              .poll(
                  ResourceID.fromResource(access.tenant().resource()),
                  ring,
                  rewriters,
                  () -> {
                    visits.rewriteSecrets(admin, onKine);
                    return true;
                  })
              .map(Background.Attempt::get)
              .isPresent()
          ? Optional.empty()
          : Optional.of(
              Verdict.no("Rewriting", "Storing every Secret again, " + under(ring.writer()) + "."));
    } catch (GuestException e) {
      return Optional.of(
          Verdict.no(
              "RewriteFailed",
              "Every key is kept until each Secret has been stored again, and "
                  + (e.answered() ? "the operator " : "")
                  + e.getMessage()));
    }
  }

  private static Verdict waitingForPods(KeyRing ring) {
    return switch (ring.step()) {
      case SPREAD_KEY ->
          Verdict.no(
              "SpreadingKey",
              "Waiting until every pod can read Secrets " + under(ring.goal()) + ".");
      case REWRITE ->
          Verdict.no(
              "SwitchingKey", "Waiting until every pod writes Secrets " + under(ring.goal()) + ".");
      case RETIRE_KEYS, REST ->
          Verdict.no(
              "RetiringKeys",
              "Every Secret is stored "
                  + under(ring.goal())
                  + ". Waiting until no pod has an older key.");
    };
  }

  private static String under(String key) {
    return key.equals(KeyRing.PLAIN) ? "without encryption" : "under " + key;
  }
}
