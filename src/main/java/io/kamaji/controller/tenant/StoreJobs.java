package io.kamaji.controller.tenant;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.Login;
import io.kamaji.api.SecretData;
import io.kamaji.api.StoreNames;
import io.kamaji.controller.Background;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Provision;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.kube.Caches;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.Blocked;
import io.kamaji.model.Identity;
import io.kamaji.model.host.StoreSecrets;
import io.kamaji.pki.Digests;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A tenant's calls to each store, one at a time, on that store's lane. Empty means not done yet.
 */
@Singleton
final class StoreJobs {
  private static final Duration RECHECK = Duration.ofHours(1);

  private record Key(ResourceID tenant, String store) {}

  private record Provisioning(
      StoreConnection connection, Claim claim, Login login, boolean onTrial) {}

  private record Leaving(StoreConnection connection, Claim claim, boolean retains) {}

  private final Background<Key, Provision> provisions;
  private final Background<Key, Boolean> endings;
  private final ControllerMetrics metrics;
  private final Caches caches;

  StoreJobs(ControllerMetrics metrics, TenantWakeups wakeups, Caches caches) {
    this.caches = caches;
    this.provisions = new Background<>(RECHECK, key -> wakeups.wake(key.tenant()));
    this.endings = new Background<>(RECHECK, key -> wakeups.wake(key.tenant()));
    this.metrics = metrics;
  }

  /**
   * Only the tenant's own store is expected to know a tenant that has had data.
   *
   * @param onTrial whether the claim takes nothing unless the store accepts the password already
   */
  Optional<Provision> provision(
      Identity identity,
      String store,
      StoreConnection connection,
      Claim claim,
      String password,
      boolean onTrial) {
    StoreNames names = claim.names();
    boolean mustKnow = identity.expectsData() && isOwn(identity, store);
    Supplier<Provision> work =
        () -> {
          if (mustKnow && !connection.driver().knows(names)) {
            throw new Blocked(
                "DataMissing",
                ("The DataStore has no trace of schema \"%s\", which this tenant has had. Restore"
                        + " the store or correct spec.dataStore; or annotate the tenant %s=true to"
                        + " start again with no data.")
                    .formatted(names.schema(), Annotations.START_EMPTY));
          }
          boolean failed = onTrial && !connection.driver().data(names).acceptsWrites(password);
          return connection
              .driver()
              .provision(
                  failed
                      ? new Claim(
                          names,
                          claim.namespace(),
                          claim.name(),
                          claim.uid(),
                          claim.tokenHash(),
                          Claim.Takes.NOTHING)
                      : claim,
                  password);
        };
    return provisions
        .poll(
            key(identity, store),
            new Provisioning(connection, claim, new Login(names.user(), password), onTrial),
            connection.lane(),
            timed(work))
        .map(Background.Attempt::get);
  }

  /** Removes or retains the data. Gives false if the names are another's. */
  Optional<Boolean> end(
      Identity identity,
      String store,
      StoreConnection connection,
      StoreNames names,
      SecretData token,
      boolean retains) {
    Claim claim =
        claim(identity, names, token, isOwn(identity, store) && isUnclaimed(identity, token));

    Supplier<Boolean> work =
        () -> {
          // While this waited for its turn, the user may have chosen to keep the data.
          if (caches
              .tenants
              .find(claim.namespace(), claim.name())
              .filter(
                  now ->
                      now.getMetadata().getUid().equals(claim.uid())
                          && (retains || !now.retainsData()))
              .isEmpty()) {
            throw new StoreException("the tenant changed before the store was called");
          }
          return retains ? connection.driver().retain(claim) : connection.driver().remove(claim);
        };
    return endings
        .poll(
            key(identity, store),
            new Leaving(connection, claim, retains),
            connection.lane(),
            timed(work))
        .map(Background.Attempt::get);
  }

  /** Whatever was provisioned is provisioned again when it is next asked for. */
  void forget(Identity identity, String store) {
    provisions.forget(key(identity, store));
  }

  void forget(ResourceID tenant) {
    provisions.forgetAll(key -> key.tenant().equals(tenant));
    endings.forgetAll(key -> key.tenant().equals(tenant));
  }

  /** Only Kamaji's tenants have names in status but no token; their user exists with no claim. */
  static boolean isUnclaimed(Identity identity, SecretData token) {
    return !token.has(StoreSecrets.TOKEN) && identity.provisionedNames().isPresent();
  }

  /**
   * The tenant's title to its names.
   *
   * @param kamajis whether it has shown that Kamaji gave it these names
   */
  static Claim claim(Identity identity, StoreNames names, SecretData token, boolean kamajis) {
    ObjectMeta metadata = identity.resource().getMetadata();
    return new Claim(
        names,
        metadata.getNamespace(),
        metadata.getName(),
        metadata.getUid(),
        token.has(StoreSecrets.TOKEN) ? Digests.sha256(token.text(StoreSecrets.TOKEN).strip()) : "",
        kamajis ? Claim.Takes.KAMAJIS : Claim.Takes.NOTHING);
  }

  private <T> Supplier<T> timed(Supplier<T> work) {
    return () -> metrics.step("datastore-setup", work);
  }

  // A tenant that names no store has only the operator's default.
  private static boolean isOwn(Identity identity, String store) {
    return identity.dataStore().orElse(store).equals(store);
  }

  private static Key key(Identity identity, String store) {
    return new Key(ResourceID.fromResource(identity.resource()), store);
  }
}
