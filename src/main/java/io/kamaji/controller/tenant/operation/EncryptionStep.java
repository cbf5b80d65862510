package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.controller.tenant.pass.TenantSecrets;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.GuestOperations;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.KeyRing;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;

/** Ensures the keys with which a tenant encrypts its Secrets, and advances their rotation. */
@Singleton
public final class EncryptionStep {

  private final SecureRandom random = new SecureRandom();
  private final GuestCheck rewrites;
  private final TenantSecrets secrets;
  private final GuestOperations visits;
  private final TenantObjects objects;
  private final Caches caches;

  EncryptionStep(
      TenantSecrets secrets,
      GuestOperations visits,
      TenantObjects objects,
      Caches caches,
      TenantWakeups wakeups) {
    this.rewrites = new GuestCheck("rewrite-secrets", Duration.ofHours(1), wakeups);
    this.secrets = secrets;
    this.visits = visits;
    this.objects = objects;
    this.caches = caches;
  }

  /** The value is the keys for the pods, or empty if the tenant neither encrypts nor did before. */
  public Result<Optional<SecretData>> ensure(
      CurrentTenant current, Tenant tenant, boolean storeHoldsData) {
    if (!tenant.spec().encrypts()
        && !EncryptionSecret.isRecorded(tenant.resource())
        && !hasKeySecret(tenant)) {
      return Result.done(current, Optional.empty());
    }
    boolean isNew = !storeHoldsData && !tenant.storageState().hasKeys();
    SecretData data =
        secrets.ensure(
            tenant,
            TenantSecret.ENCRYPTION,
            EncryptionSecret.following(tenant, isNew, () -> KeyRing.Key.generate(random)));
    boolean hasKeys = !new EncryptionSecret(data).ring().keys().isEmpty();
    return Result.done(
        hasKeys ? current.flag(Annotations.ENCRYPTED, true) : current, Optional.of(data));
  }

  /** Takes one step of a rotation. The {@code rollout} must be that of pods with {@code data}. */
  public Result<Optional<Verdict>> advance(
      CurrentTenant current,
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
      return Result.done(
          current,
          Optional.of(
              Verdict.yes(
                  "Encrypted",
                  "Every Secret is stored under " + ring.writer() + ", which is the only key.")));
    }
    Optional<Verdict> obstacle = obstacle(mode, ring, rollout, access, onKine);
    if (obstacle.isPresent()) {
      return Result.done(current, obstacle);
    }
    forget(current.id());
    if (ring.keys().isEmpty()) {
      return Result.done(current.flag(Annotations.ENCRYPTED, false), Optional.<Verdict>empty())
          .thenAccept(
              unused ->
                  objects.remove(
                      tenant, TenantSecret.ENCRYPTION.nameFor(tenant.name()), caches.secrets));
    }
    secrets.replace(
        tenant,
        TenantSecret.ENCRYPTION,
        data,
        new EncryptionSecret(secret.withoutEarlierFiles()).with(ring.next()));
    return Result.done(current, Optional.of(waitingForPods(ring.next())));
  }

  public void forget(ResourceID tenant) {
    rewrites.forget(tenant);
  }

  /** Ignores the Secret's owner: a tenant re-created from an older manifest has no other record. */
  private boolean hasKeySecret(Tenant tenant) {
    return secrets.find(tenant.resource(), TenantSecret.ENCRYPTION).isPresent();
  }

  /** Why the key ring cannot take its next step yet. */
  private Optional<Verdict> obstacle(
      TenantMode mode, KeyRing ring, Rollout rollout, TenantAccess access, boolean onKine) {
    Optional<String> objection = mode.objectionTo(Operation.ROTATE);
    if (objection.isPresent()) {
      return Optional.of(Verdict.no("Waiting", objection.get()));
    }
    if (!rollout.isSettled()) {
      return Optional.of(waitingForPods(ring));
    }
    if (ring.step() != KeyRing.Step.REWRITE) {
      return Optional.empty();
    }
    if (!rollout.isServing()) {
      return Optional.of(
          Verdict.no("Sleeping", "The stored Secrets are rewritten once the tenant is awake."));
    }
    return rewrites.ask(
        access,
        ring,
        admin -> {
          visits.rewriteSecrets(admin, onKine);
          return Optional.empty();
        },
        Optional.of(
            Verdict.no("Rewriting", "Storing every Secret again, " + under(ring.writer()) + ".")),
        e ->
            GuestCheck.failed(
                "RewriteFailed",
                "Every key is kept until each Secret has been stored again, and",
                e));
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
