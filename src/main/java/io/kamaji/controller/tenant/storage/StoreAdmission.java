package io.kamaji.controller.tenant.storage;

import io.kamaji.controller.shared.store.SiblingLookup;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.ClientKeyChoice;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.claim.ClaimedSchema;
import io.kamaji.datastore.transfer.Transfer;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreCapacity;
import io.kamaji.model.datastore.StoreVerdicts;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Decides whether a store admits a tenant, and which client key the tenant gets. Users can write a
 * tenant's annotations, so only its status, its credentials and the store itself count as proof
 * that it has been there before. Each method blocks, and throws {@link Blocked} to refuse.
 */
@Singleton
public record StoreAdmission(
    EtcdAdmission etcd,
    NatsLogins natsLogins,
    SiblingLookup siblings,
    StoreCredentials credentials) {
  /**
   * A tenant that asks one store for a schema and a user.
   *
   * @param objection why the store would refuse the tenant if it were new there
   */
  record Candidate(
      Tenant tenant, String store, StoreConnection connection, Optional<Verdict> objection) {}

  /** The result of the provisioning, and the kind of client key that kine is to use. */
  record Admitted<T>(T result, ClientKeyChoice key) {}

  <T> Admitted<T> toMainStore(
      Candidate candidate, Claim claim, String password, Supplier<T> provisioning) {
    boolean present =
        StoreCapacity.isProvisionedIn(candidate.tenant().resource(), candidate.store());
    BooleanSupplier wasThere = () -> present || isKnown(candidate, claim);
    refuseIfNew(candidate.objection(), wasThere);
    return admit(candidate, claim, password, present, wasThere, provisioning);
  }

  /**
   * Needs no rules on credentials: the stores of overrides share the main store's CA, so the tenant
   * has its certificate already.
   *
   * @param inUse whether the tenant's pods write to this store
   */
  void toOverride(Candidate candidate, Claim claim, boolean inUse, Runnable provisioning) {
    refuseIfNew(
        candidate.objection().or(() -> inUse ? Optional.empty() : isolationObjection(candidate)),
        () -> isKnown(candidate, claim));
    provisioning.run();
  }

  /** The tenant counts as new in a migration's target, even if an earlier one left a copy there. */
  public void toMigrationTarget(Tenant tenant, Transfer.Order order, Runnable provisioning) {
    admit(
        new Candidate(tenant, order.to(), order.target(), Optional.empty()),
        order.claim(),
        order.password(),
        /* present= */ false,
        () -> false,
        () -> {
          provisioning.run();
          return true;
        });
  }

  /**
   * Applies the rules on credentials, and runs the provisioning if they allow it.
   *
   * @param present whether status shows the tenant in this store
   * @param wasThere whether status or the store does, which exempts it from the rules for new
   *     tenants
   */
  private <T> Admitted<T> admit(
      Candidate candidate,
      Claim claim,
      String password,
      boolean present,
      BooleanSupplier wasThere,
      Supplier<T> provisioning) {
    StoreConnection connection = candidate.connection();
    StoreAccess access = connection.access();
    // Whatever the driver, an etcd under the same CA would accept the tenant's client key.
    if (!present && access.client().isPresent()) {
      refuseIfNew(isolationObjection(candidate), wasThere);
    }
    BooleanSupplier hasCredentials =
        () -> credentials.mayOpen(candidate.tenant(), claim.names(), access);
    if (access.capabilities().authenticatesByCertificate()) {
      return new Admitted<>(
          etcd.claimingUser(claim, candidate.store(), connection, hasCredentials, provisioning),
          ClientKeyChoice.OWN);
    }

    ClientKeyChoice key = keyForKine(candidate);
    if (key == ClientKeyChoice.NONE && !wasThere.getAsBoolean()) {
      throw noKey(candidate);
    }
    T result =
        access.capabilities().sharesLogin()
            ? provisionWithSharedLogin(
                candidate, present || hasCredentials.getAsBoolean(), provisioning)
            : provisioning.get();
    if (key == ClientKeyChoice.OWN && !connection.driver().acceptsOwnKey(claim.names(), password)) {
      key = ClientKeyChoice.NONE;
    }
    if (key == ClientKeyChoice.NONE && !credentials.hasClientKeyFor(candidate.tenant(), access)) {
      throw noKey(candidate);
    }
    return new Admitted<>(result, key);
  }

  private ClientKeyChoice keyForKine(Candidate candidate) {
    StoreConnection connection = candidate.connection();
    if (connection.access().client().isEmpty()) {
      return ClientKeyChoice.SHARED;
    }
    boolean mayShare = !siblings.of(candidate.store(), connection).areAdministeredByOwnKey();
    return connection.driver().tenantKey(mayShare);
  }

  private <T> T provisionWithSharedLogin(
      Candidate candidate, boolean hasHadLogin, Supplier<T> provisioning) {
    StoreAccess access = candidate.connection().access();
    String namespace = candidate.tenant().namespace();
    if (!hasHadLogin && natsLogins.belongsToAnother(access, namespace)) {
      throw loginTaken(candidate);
    }
    T result = provisioning.get();
    if (!natsLogins.take(access, namespace) && !hasHadLogin) {
      throw loginTaken(candidate);
    }
    return result;
  }

  private Optional<Verdict> isolationObjection(Candidate candidate) {
    return etcd.objection(
        candidate.tenant().namespace(), candidate.store(), candidate.connection());
  }

  private static boolean isKnown(Candidate candidate, Claim claim) {
    return new ClaimedSchema(candidate.connection().driver(), claim, "").isKnown();
  }

  private static void refuseIfNew(Optional<Verdict> objection, BooleanSupplier wasThere) {
    if (objection.isPresent() && !wasThere.getAsBoolean()) {
      throw new Blocked(objection.get());
    }
  }

  private static Blocked noKey(Candidate candidate) {
    return new Blocked(
        StoreVerdicts.KEY_IS_ADMINISTRATOR,
        "DataStore %s has no client key for this tenant: its own signs in as an administrator, there or in another store, and it can issue no other that is safe and accepted."
            .formatted(candidate.store()));
  }

  private static Blocked loginTaken(Candidate candidate) {
    return new Blocked(
        "LoginTaken",
        "Another namespace has had the login of DataStore %s, and could read this tenant's data with it. The tenant goes on once the DataStore has a new login."
            .formatted(candidate.store()));
  }
}
