package io.kamaji.datastore.claim;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.ClusterId;
import io.kamaji.datastore.DataMark;
import io.kamaji.datastore.DataMark.Role;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.Provision;
import io.kamaji.datastore.SchemaState;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.UnusableDataException;
import io.kamaji.datastore.UnusableDataException.Fault;
import io.kamaji.value.StoreNames;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * A tenant's schema in one store, under the rules that every driver shares: when it may be served,
 * taken over, emptied or destroyed. Each method blocks, and can be repeated after a crash.
 *
 * @param password the user's, in stores that have one
 */
public record ClaimedSchema(Driver driver, Claim claim, String password) {
  /**
   * What is known of a tenant that asks to be served, and what its user has ordered.
   *
   * @param expectsData whether it has had this schema before
   * @param hasServed whether an API server is known to have written to it
   * @param heldClaim whether its status, which only an operator writes, shows that it had the claim
   * @param restoring whether a restore is about to replace the keys
   */
  public record Request(
      boolean expectsData,
      boolean hasServed,
      boolean heldClaim,
      boolean restoring,
      boolean startEmpty,
      boolean takeOver,
      boolean serveCopy) {}

  /** A schema that is ready for API servers, with its claim and state as they were then. */
  public record Served(Provision provision, StoredClaim claim, SchemaState state) {}

  public enum Ending {
    Removed,
    Retained,
    /** The data and its user stay untouched, for an original that may only be scaled to zero. */
    LeftToOriginal,
    Foreign
  }

  /**
   * Provisions the tenant's own store, or throws {@link UnusableDataException}.
   *
   * @param isOriginalSilent asked only before the claim is taken from another incarnation
   */
  public Served serve(Request request, BooleanSupplier isOriginalSilent) {
    boolean acceptsLoss = request.startEmpty() || request.restoring();
    Optional<StoredClaim> before = find();
    before.ifPresent(stored -> replace(stored, takenToServe(stored, request, isOriginalSilent)));
    boolean vanished = before.isEmpty() && request.expectsData() && hasVanished();
    if (vanished && !acceptsLoss) {
      throw new UnusableDataException(Fault.MISSING, null);
    }
    // Kamaji makes no claim, and may still run the tenant whose backup this is.
    boolean copyOfKamajis = claim.adopts() && !request.heldClaim() && !request.takeOver();
    if (before.isEmpty() && copyOfKamajis && !vanished && !isOriginalSilent.getAsBoolean()) {
      throw new UnusableDataException(Fault.ORIGINAL_MAY_RUN, null);
    }
    // Until a new etcd has auth on, the tenant's API servers can write keys with no user.
    Claim asked = vanished && request.heldClaim() ? claim.taking(Claim.Takes.LEFTOVERS) : claim;
    Provision provision = driver.provision(asked, password);
    StoredClaim stored = held();
    SchemaState state = state();
    boolean missing =
        switch (stored.data().role()) {
          case New, Unmarked -> vanished || (request.hasServed() && !state.holdsData());
          default -> stored.data().isMissingFrom(state);
        };
    if (missing && !acceptsLoss) {
      throw new UnusableDataException(Fault.MISSING, null);
    }
    // An archive may hold another cluster, so the ID is recorded anew once the restore has ended.
    DataMark mark =
        request.restoring()
            ? new DataMark(Role.Live, missing || stored.data().used(), null, null, null)
            : DataMark.live(state);
    StoredClaim taken =
        copyOfKamajis && !vanished && stored.data().role() == Role.New
            ? stored.takenBy(claim, List.of(StoredClaim.KAMAJIS_TENANT))
            : stored;
    return new Served(provision, replace(stored, taken.marked(mark)), state);
  }

  /** Whether the store has had this tenant before, under a claim or from Kamaji. It only reads. */
  public boolean isKnown() {
    return driver
        .claimOn(names())
        .map(stored -> stored.isOfSameTenant(claim))
        .orElseGet(() -> claim.adopts() && (driver.hasUser(names()) || driver.knows(names())));
  }

  /** Whether the claim and the schema are unchanged since {@link #serve}. It only reads. */
  public boolean isStill(Served served) {
    return driver.claimOn(names()).equals(Optional.of(served.claim()))
        && state().equals(served.state())
        && driver.isAsProvisioned(names(), served.provision());
  }

  /**
   * Provisions a store of {@code spec.dataStoreOverrides}.
   *
   * @param own the claim in the tenant's own store, which alone decides on a takeover
   * @param expectsData whether objects that must not be lost have been sent here
   */
  public void serveOverride(Optional<StoredClaim> own, boolean expectsData) {
    Optional<StoredClaim> before = find();
    if (before.isEmpty() && expectsData && !driver.hasUser(names())) {
      throw new UnusableDataException(Fault.MISSING, null);
    }
    before.ifPresent(
        stored -> own.ifPresent(live -> replace(stored, stored.takenBy(claim, live.silentUids()))));
    driver.provision(claim, password);
    StoredClaim stored = held();
    if (stored.data().role() != Role.Live) {
      replace(stored, stored.marked(DataMark.of(Role.Override)));
    }
  }

  /**
   * If a move has left data here, marks it as a copy, and gives it the same holder as the live
   * data.
   */
  public void markIfLeftByMove(StoredClaim live, String liveStore) {
    StoredClaim stored = driver.claimOn(names()).orElse(null);
    if (stored != null && stored.isOfSameTenant(claim) && isLeftByMove(stored)) {
      DataMark copy = stored.data().as(Role.Copy, liveStore);
      replace(stored, stored.takenBy(claim, live.silentUids()).marked(copy));
    }
  }

  /**
   * Destroys what a move has left here, and returns whether nothing of the tenant's remains.
   * Anything that is not plainly a copy stays.
   *
   * @param live the claim on the tenant's live data, which must just have been seen
   * @param evenOfAnotherCluster whether to destroy the copy although the tenant has since started
   *     empty or been restored from another cluster, so that the copy is the last of its kind
   */
  public boolean removeCopy(StoredClaim live, boolean evenOfAnotherCluster) {
    StoredClaim stored = driver.claimOn(names()).orElse(null);
    if (stored == null || !stored.isOfSameTenant(claim)) {
      return true;
    }
    String copied = stored.data().clusterId();
    String serving = live.data().clusterId();
    boolean superseded =
        copied == null
            ? live.data().used() || !stored.data().used()
            : serving != null && ClusterId.mayBeSame(serving, copied);
    // A full etcd cannot take the write that turns Switching into Copy, until the copy is gone.
    return (stored.data().role() == Role.Copy || stored.data().role() == Role.Switching)
        && stored.isHeldBy(claim)
        && stored.silentUids().isEmpty()
        && (superseded || evenOfAnotherCluster)
        && driver.remove(claim);
  }

  /** Says that this incarnation is gone for good, so that its successor owns the data outright. */
  public void release() {
    driver
        .claimOn(names())
        .filter(stored -> stored.isOfSameTenant(claim))
        .ifPresent(stored -> replace(stored, stored.releasedBy(claim)));
  }

  /**
   * Removes or retains a deleted tenant's data, unless another incarnation may still need it.
   *
   * @param takeOver whether the user has said that no original needs the data
   */
  public Ending end(boolean retains, boolean takeOver) {
    Optional<StoredClaim> found = driver.claimOn(names());
    if (found.isPresent()) {
      StoredClaim stored = found.get();
      if (!stored.isOfSameTenant(claim) || stored.hasPassedFrom(claim)) {
        release();
        return Ending.Foreign;
      }
      boolean holds = stored.isHeldBy(claim);
      boolean outright = holds && stored.silentUids().isEmpty();
      if (!outright && !takeOver) {
        if (holds) {
          replace(stored, stored.handedBack());
        }
        return Ending.LeftToOriginal;
      }
      replace(stored, stored.takenBy(claim, List.of()));
    }
    if (!retains) {
      return driver.remove(claim) ? Ending.Removed : Ending.Foreign;
    }
    if (!driver.retain(claim)) {
      return Ending.Foreign;
    }
    release();
    return Ending.Retained;
  }

  /** The claim on the names, if any. Throws {@link NameRefusedException} if it is another's. */
  Optional<StoredClaim> find() {
    Optional<StoredClaim> found = driver.claimOn(names());
    found.ifPresent(stored -> stored.requireSameTenant(claim, stored.describeOverlap(names())));
    return found;
  }

  StoredClaim held() {
    return driver
        .claimOn(names())
        .filter(stored -> stored.isHeldBy(claim))
        .orElseThrow(
            () ->
                new StoreException(
                    "the claim on schema \"" + names().schema() + "\" is no longer this tenant's"));
  }

  SchemaState state() {
    return driver.stateOf(names(), password);
  }

  /** Format 1 has no marks, but only a move or a deletion fences a schema. */
  boolean isLeftByMove(StoredClaim stored) {
    return switch (stored.data().role()) {
      case Copy, Switching -> true;
      case Unmarked -> {
        SchemaState state = state();
        yield state.fenced() && (!state.lockedOut() || stored.isHeldBy(claim));
      }
      case New, Live, Override -> false;
    };
  }

  StoredClaim replace(StoredClaim stored, StoredClaim wanted) {
    // A write whose reply was lost is sent again, and then finds its own result.
    if (!wanted.equals(stored)
        && !driver.replaceClaim(stored, wanted)
        && !driver.claimOn(names()).equals(Optional.of(wanted))) {
      throw new StoreException(
          "the claim on schema \"" + names().schema() + "\" changed while it was being written");
    }
    return wanted;
  }

  private StoredClaim takenToServe(
      StoredClaim stored, Request request, BooleanSupplier isOriginalSilent) {
    boolean holds = stored.isHeldBy(claim);
    if (!request.takeOver()) {
      stored.requireHeldBy(claim, stored.describeOverlap(names()));
    }
    Role role = stored.data().role();
    // The holder's own status names this store, so only an explicit Copy mark can overrule it.
    boolean copy = role == Role.Override || (holds ? role == Role.Copy : isLeftByMove(stored));
    if (copy && !request.serveCopy()) {
      throw new UnusableDataException(Fault.COPY, stored.data().liveIn());
    }
    if (request.takeOver() || (request.heldClaim() && stored.isReturnedToKamaji(claim))) {
      return stored.takenBy(claim, List.of()).inUse();
    }
    if (holds || stored.released() || (role == Role.Unmarked && state().lockedOut())) {
      return stored.takenBy(claim, stored.silentUids()).inUse();
    }
    if (!isOriginalSilent.getAsBoolean()) {
      throw new UnusableDataException(Fault.ORIGINAL_MAY_RUN, null);
    }
    return stored.takenBy(claim, stored.silentWithHolder());
  }

  /** Whether unclaimed names have lost their data. The driver adopts or refuses any that exists. */
  private boolean hasVanished() {
    return claim.adopts() ? !driver.knows(names()) : !driver.hasUser(names());
  }

  private StoreNames names() {
    return claim.names();
  }
}
