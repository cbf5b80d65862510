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
 * Decides, around the provisioning of a tenant, whether a store takes it and with which key. A
 * tenant's annotations are its user's to write, so only its status, its credentials and the store
 * itself can show that it has been there. Each method blocks, or throws {@link Blocked}.
 */
@Singleton
public final class StoreEntry {
  /**
   * A tenant that asks one store for a schema and a user.
   *
   * @param objection why the store would take no new tenant of this namespace now
   */
  record Applicant(
      Tenant tenant, String store, StoreConnection connection, Optional<Verdict> objection) {}

  /** What the provisioning gave, and the key that a kine gets with it. */
  record Entered<T>(T result, ClientKeyChoice key) {}

  private final EtcdEntry etcd;
  private final NatsLogins natsLogins;
  private final SiblingLookup siblings;
  private final StoreCredentials credentials;

  StoreEntry(
      EtcdEntry etcd, NatsLogins natsLogins, SiblingLookup siblings, StoreCredentials credentials) {
    this.etcd = etcd;
    this.natsLogins = natsLogins;
    this.siblings = siblings;
    this.credentials = credentials;
  }

  <T> Entered<T> intoOwnStore(
      Applicant applicant, Claim claim, String password, Supplier<T> provisioning) {
    boolean present =
        StoreCapacity.isProvisionedIn(applicant.tenant().resource(), applicant.store());
    BooleanSupplier wasThere = () -> present || isKnown(applicant, claim);
    refuse(applicant.objection().filter(unused -> !wasThere.getAsBoolean()));
    return enter(applicant, claim, password, present, wasThere, provisioning);
  }

  /**
   * The tenant has its certificate already, since the stores of its overrides share its CA.
   *
   * @param inUse whether its pods write there
   */
  void intoOverride(Applicant applicant, Claim claim, boolean inUse, Runnable provisioning) {
    refuse(
        applicant
            .objection()
            .or(() -> inUse ? Optional.empty() : isolationObjection(applicant))
            .filter(unused -> !isKnown(applicant, claim)));
    provisioning.run();
  }

  /** A copy that an earlier move has left there gives no right to come back. */
  public void intoTarget(Tenant tenant, Transfer.Order order, Runnable provisioning) {
    enter(
        new Applicant(tenant, order.to(), order.target(), Optional.empty()),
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
   * Applies the rules on credentials.
   *
   * @param present whether status shows the tenant in this store
   * @param wasThere whether status or the store does, which spares it the rules for new tenants
   */
  private <T> Entered<T> enter(
      Applicant applicant,
      Claim claim,
      String password,
      boolean present,
      BooleanSupplier wasThere,
      Supplier<T> provisioning) {
    StoreConnection connection = applicant.connection();
    StoreAccess access = connection.access();
    // Whatever the driver, an etcd under the same CA would accept the tenant's client key.
    if (!present && access.client().isPresent()) {
      refuse(isolationObjection(applicant).filter(unused -> !wasThere.getAsBoolean()));
    }
    BooleanSupplier hasCredentials =
        () -> credentials.mayOpen(applicant.tenant(), claim.names(), access);
    if (access.capabilities().authenticatesByCertificate()) {
      return new Entered<>(
          etcd.claimingUser(claim, applicant.store(), connection, hasCredentials, provisioning),
          ClientKeyChoice.OWN);
    }

    ClientKeyChoice key = keyForKine(applicant);
    if (key == ClientKeyChoice.NONE && !wasThere.getAsBoolean()) {
      throw noKey(applicant);
    }
    T result =
        access.capabilities().sharesLogin()
            ? takingLogin(applicant, present || hasCredentials.getAsBoolean(), provisioning)
            : provisioning.get();
    if (key == ClientKeyChoice.OWN && !connection.driver().acceptsOwnKey(claim.names(), password)) {
      key = ClientKeyChoice.NONE;
    }
    if (key == ClientKeyChoice.NONE && !credentials.hasClientKeyFor(applicant.tenant(), access)) {
      throw noKey(applicant);
    }
    return new Entered<>(result, key);
  }

  private ClientKeyChoice keyForKine(Applicant applicant) {
    StoreConnection connection = applicant.connection();
    if (connection.access().client().isEmpty()) {
      return ClientKeyChoice.SHARED;
    }
    boolean mayShare = !siblings.of(applicant.store(), connection).areAdministeredByOwnKey();
    return connection.driver().tenantKey(mayShare);
  }

  private <T> T takingLogin(Applicant applicant, boolean hasHadLogin, Supplier<T> provisioning) {
    StoreAccess access = applicant.connection().access();
    String namespace = applicant.tenant().namespace();
    if (!hasHadLogin && natsLogins.isAnothers(access, namespace)) {
      throw loginTaken(applicant);
    }
    T result = provisioning.get();
    if (!natsLogins.take(access, namespace) && !hasHadLogin) {
      throw loginTaken(applicant);
    }
    return result;
  }

  private Optional<Verdict> isolationObjection(Applicant applicant) {
    return etcd.objection(
        applicant.tenant().namespace(), applicant.store(), applicant.connection());
  }

  private static boolean isKnown(Applicant applicant, Claim claim) {
    return new ClaimedSchema(applicant.connection().driver(), claim, "").isKnown();
  }

  private static void refuse(Optional<Verdict> objection) {
    if (objection.isPresent()) {
      throw new Blocked(objection.get());
    }
  }

  private static Blocked noKey(Applicant applicant) {
    return new Blocked(
        StoreVerdicts.KEY_IS_ADMINISTRATOR,
        "DataStore %s has no client key for this tenant: its own signs in as an administrator, there or in another store, and it can issue no other that is safe and accepted."
            .formatted(applicant.store()));
  }

  private static Blocked loginTaken(Applicant applicant) {
    return new Blocked(
        "LoginTaken",
        "Another namespace has had the login of DataStore %s, and could read this tenant's data with it. The tenant goes on once the DataStore has a new login."
            .formatted(applicant.store()));
  }
}
