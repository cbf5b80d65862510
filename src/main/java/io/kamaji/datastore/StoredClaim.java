package io.kamaji.datastore;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.json.Json;
import io.kamaji.value.StoreNames;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A claim as the store holds it. Format 1 has none of the last three fields.
 *
 * @param uid the holder
 * @param formerUids the tenant's earlier incarnations, which a restored copy has replaced
 * @param tokenSha256 hashes of every token that it has had, since a backup may hold any of them
 * @param silentUids those of {@code formerUids} that never released the claim, oldest first. None
 *     had a running API server when it was replaced, so each is either gone or scaled to zero.
 * @param released whether the holder has given the claim up, and left the data for a successor
 */
public record StoredClaim(
    int format,
    String schema,
    String user,
    String namespace,
    String name,
    String uid,
    List<String> formerUids,
    List<String> tokenSha256,
    List<String> silentUids,
    boolean released,
    DataMark data) {
  /** Stands for the UID of an original that Kamaji ran, which made no claim. */
  public static final String KAMAJIS_TENANT = "kamaji";

  private static final int FORMAT = 2;

  public StoredClaim {
    // Format 1 does not say whether a former holder gave the claim up.
    silentUids = requireNonNullElse(silentUids, formerUids);
    data = requireNonNullElse(data, DataMark.of(DataMark.Role.Unmarked));
  }

  /**
   * Throws {@link IllegalArgumentException} for JSON that is not a claim, and {@link
   * StoreException} for a claim that a newer operator wrote.
   */
  public static StoredClaim read(JsonNode json) {
    int format = json.path("format").asInt();
    if (format > FORMAT) {
      throw new StoreException(
          "a claim has format %d, and this operator reads up to format %d; upgrade the operator"
              .formatted(format, FORMAT));
    }
    if (format < 1
        || !Stream.of("schema", "user", "namespace", "name", "uid", "formerUids", "tokenSha256")
            .allMatch(json::hasNonNull)
        || (format > 1 && !json.path("data").hasNonNull("role"))) {
      throw new IllegalArgumentException("a field is missing");
    }
    return Json.read(json, StoredClaim.class);
  }

  /** The value to store for a claim. The caller must have checked it against the old value. */
  public static StoredClaim of(Claim claim, Optional<StoredClaim> old) {
    StoredClaim before =
        old.orElseGet(
            () ->
                new StoredClaim(
                    FORMAT,
                    claim.names().schema(),
                    claim.names().user(),
                    claim.namespace(),
                    claim.name(),
                    claim.uid(),
                    List.of(),
                    List.of(),
                    List.of(),
                    false,
                    DataMark.of(DataMark.Role.New)));
    return before.takenBy(claim, before.silentUids);
  }

  /** Throws unless the claimant is the tenant that made this claim, or a restored copy of it. */
  public void requireHeldBy(Claim claim, String what) {
    requireSameTenant(claim, what);
    if (hasPassedFrom(claim)) {
      throw new NameRefusedException(what + " has passed to a restored copy of this tenant");
    }
  }

  /** Like {@link #requireHeldBy}, but also accepts an original that a copy has replaced. */
  public void requireSameTenant(Claim claim, String what) {
    Optional<String> objection = objectionTo(claim);
    if (objection.isPresent()) {
      throw new NameRefusedException(what + objection.get());
    }
  }

  /** The name that this claim shares with these, for a message: the schema, or else the user. */
  public String describeOverlap(StoreNames names) {
    return schema.equals(names.schema())
        ? "schema \"" + names.schema() + "\""
        : "user \"" + names.user() + "\"";
  }

  public boolean isOfSameTenant(Claim claim) {
    return objectionTo(claim).isEmpty();
  }

  public boolean isHeldBy(Claim claim) {
    return uid.equals(claim.uid()) && isOfSameTenant(claim);
  }

  public boolean hasPassedFrom(Claim claim) {
    return formerUids.contains(claim.uid());
  }

  /** Whether a copy has returned the claim to Kamaji's tenant, which the claimant may adopt. */
  public boolean isReturnedToKamaji(Claim claim) {
    return uid.equals(KAMAJIS_TENANT) && claim.adopts();
  }

  /** Whether the schema is named after the tenant's UID, which nobody else can have chosen. */
  public boolean hasGeneratedSchema() {
    return schema.equals(uid) || formerUids.contains(schema);
  }

  public StoredClaim takenBy(Claim claim, List<String> silent) {
    return new StoredClaim(
        FORMAT,
        schema,
        user,
        namespace,
        name,
        claim.uid(),
        without(claim.uid(), adding(formerUids, uid)),
        without("", adding(tokenSha256, claim.tokenHash())),
        without(claim.uid(), silent),
        released && uid.equals(claim.uid()),
        data);
  }

  /** The silent incarnations once a copy has replaced the holder without its consent. */
  public List<String> silentWithHolder() {
    return adding(silentUids, uid);
  }

  /** The claim as it was before the holder took it from the last silent incarnation. */
  public StoredClaim handedBack() {
    String last = silentUids.get(silentUids.size() - 1);
    return with(last, without(last, formerUids), without(last, silentUids), false, data);
  }

  /** The claim once the claimant is known to be gone for good. */
  public StoredClaim releasedBy(Claim claim) {
    return with(
        uid,
        formerUids,
        without(claim.uid(), silentUids),
        released || uid.equals(claim.uid()),
        data);
  }

  public StoredClaim inUse() {
    return with(uid, formerUids, silentUids, false, data);
  }

  /** The claim marked as one end of a move, with no record of the other end. */
  public StoredClaim switching() {
    return marked(new DataMark(DataMark.Role.Switching, data.used(), data.clusterId(), null, null));
  }

  public StoredClaim marked(DataMark mark) {
    return with(uid, formerUids, silentUids, released, mark);
  }

  private StoredClaim with(
      String holder, List<String> former, List<String> silent, boolean givenUp, DataMark mark) {
    return new StoredClaim(
        FORMAT, schema, user, namespace, name, holder, former, tokenSha256, silent, givenUp, mark);
  }

  private Optional<String> objectionTo(Claim claim) {
    if (!claim.namespace().equals(namespace) || !claim.name().equals(name)) {
      return Optional.of(" belongs to another tenant");
    }
    if (!claim.uid().equals(uid)
        && !hasPassedFrom(claim)
        && !isReturnedToKamaji(claim)
        && !tokenSha256.contains(claim.tokenHash())) {
      return Optional.of(
          " belongs to an earlier tenant of this name; to go on with its data, restore its Secrets,"
              + " %s-datastore-claim among them".formatted(name));
    }
    // A claim on NATS names no user, since that is the DataStore's and may change with it.
    StoreNames names = new StoreNames(schema, user.isEmpty() ? claim.names().user() : user);
    return claim.names().equals(names)
        ? Optional.empty()
        : Optional.of(" was claimed as schema \"" + schema + "\" with user \"" + user + "\"");
  }

  private static List<String> adding(List<String> list, String item) {
    return Stream.concat(list.stream(), Stream.of(item)).distinct().toList();
  }

  private static List<String> without(String item, List<String> list) {
    return list.stream().filter(other -> !other.equals(item)).toList();
  }
}
