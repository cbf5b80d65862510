package io.kamaji.datastore.etcd;

import static io.kamaji.datastore.etcd.EtcdRequests.delete;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.TxnRequest;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.DataMark;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.json.Json;
import io.kamaji.value.StoreNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Who owns each schema and user. A claim is two keys, written together, that start with no '/' and
 * so lie outside every tenant's prefix.
 */
record EtcdClaims(EtcdMembers etcd) {
  private static final String SCHEMAS = "kamaji/claims/schema";
  private static final String RETIRED_SCHEMAS = "kamaji/retired-schemas";

  /**
   * The four keys that concern a schema and a user, as read at one revision.
   *
   * @param retiredUser the namespace that has had the user, here or in a sibling store. etcd cannot
   *     revoke a certificate, so whoever kept one from there would have the rights of any later
   *     tenant with that user.
   * @param retiredSchema the namespace that has had the schema. A watch that it opened then is
   *     never checked again, and its deleted keys stay in the history until that is compacted.
   */
  record Entries(
      StoreNames names,
      Optional<KeyValue> schema,
      Optional<KeyValue> user,
      Optional<KeyValue> retiredUser,
      Optional<KeyValue> retiredSchema) {
    Optional<StoredClaim> claim() {
      Optional<StoredClaim> stored = schema.or(() -> user).map(EtcdClaims::parse);
      return wasMarkedByDeletion() ? stored.map(StoredClaim::switching) : stored;
    }

    /** Whether {@link EtcdClaims#replace} has marked this claim as switching on a full etcd. */
    boolean wasMarkedByDeletion() {
      return user.isEmpty()
          && schema
              .map(EtcdClaims::parse)
              .filter(stored -> stored.user().equals(names.user()) && isLive(stored))
              .isPresent();
    }

    boolean isFree() {
      return schema.isEmpty() && user.isEmpty();
    }

    /** Throws unless each name is free or is this tenant's. */
    void requireOpenTo(Claim claim) {
      String ofUser = "user \"" + names.user() + "\"";
      schema.ifPresent(
          entry -> parse(entry).requireHeldBy(claim, "schema \"" + names.schema() + "\""));
      user.ifPresent(entry -> parse(entry).requireHeldBy(claim, ofUser));
      if (user.isEmpty() && isAnothers(retiredUser, claim)) {
        throw new NameRefusedException(
            ofUser + " has been given to another namespace, whose certificate would still open it");
      }
      if (schema.isEmpty() && isAnothers(retiredSchema, claim)) {
        throw new NameRefusedException(
            "schema \"%s\" was a deleted tenant's in another namespace, and stays with that namespace"
                .formatted(names.schema()));
      }
    }

    private static boolean isAnothers(Optional<KeyValue> retired, Claim claim) {
      return retired.isPresent() && !text(retired.get()).equals(claim.namespace());
    }
  }

  Entries read(StoreNames names) {
    TxnRequest.Builder all = TxnRequest.newBuilder();
    Stream.of(
            schemaKey(names), userKey(names), retiredUserKey(names.user()), retiredSchemaKey(names))
        .map(key -> RangeRequest.newBuilder().setKey(key))
        .forEach(read -> all.addSuccess(RequestOp.newBuilder().setRequestRange(read)));
    List<Optional<KeyValue>> found =
        etcd.call(KVGrpc.getTxnMethod(), all.build()).getResponsesList().stream()
            .map(answer -> answer.getResponseRange().getKvsList().stream().findFirst())
            .toList();
    return new Entries(names, found.get(0), found.get(1), found.get(2), found.get(3));
  }

  /** Stores the claim in both keys. Returns false if they have changed since they were read. */
  boolean write(Entries entries, Claim claim) {
    StoredClaim wanted = StoredClaim.of(claim, entries.claim());
    boolean keysAgree =
        entries.wasMarkedByDeletion()
            || Stream.of(entries.schema(), entries.user())
                .allMatch(entry -> entry.map(EtcdClaims::parse).equals(entries.claim()));
    return (keysAgree && entries.claim().equals(Optional.of(wanted))) || write(entries, wanted);
  }

  /**
   * An etcd with the alarm NOSPACE takes only deletions, and a tenant must still be able to move
   * away. A live claim is then marked as switching by deleting its user key. No other change can be
   * stored in that way.
   */
  boolean replace(Entries entries, StoredClaim wanted) {
    try {
      return write(entries, wanted);
    } catch (EtcdMembers.Refusal e) {
      boolean onlySwitches =
          wanted.data().role() == DataMark.Role.Switching
              && entries
                  .schema()
                  .map(EtcdClaims::parse)
                  .filter(stored -> isLive(stored) && stored.switching().equals(wanted.switching()))
                  .isPresent();
      if (onlySwitches && e.says("database space exceeded")) {
        return ifUnchanged(entries, List.of(delete(userKey(entries.names()))));
      }
      throw e;
    }
  }

  /** Writes back a user key that {@link #replace} has deleted. Throws while etcd is still full. */
  void restoreUserKey(StoreNames names) {
    Entries entries;
    do {
      entries = read(names);
    } while (entries.wasMarkedByDeletion() && !write(entries, entries.claim().orElseThrow()));
  }

  private boolean write(Entries entries, StoredClaim wanted) {
    String value = Json.write(wanted);
    return ifUnchanged(
        entries,
        List.of(put(schemaKey(entries.names()), value), put(userKey(entries.names()), value)));
  }

  /** Leaves a claim alone that has passed to a restored copy in the meantime. */
  void release(Claim claim) {
    StoreNames names = claim.names();
    Entries entries = read(names);
    if (entries.claim().filter(stored -> stored.isHeldBy(claim)).isEmpty()) {
      return;
    }
    List<RequestOp> steps =
        new ArrayList<>(List.of(delete(schemaKey(names)), delete(userKey(names))));
    steps.add(put(retiredSchemaKey(names), claim.namespace()));
    // No other tenant gets the same UID, so the default user needs no record.
    if (!names.user().equals(claim.uid())) {
      steps.add(put(retiredUserKey(names.user()), claim.namespace()));
    }
    ifUnchanged(entries, steps);
  }

  Optional<String> namespaceOfUser(String user) {
    return read(new StoreNames("", user)).retiredUser().map(EtcdClaims::text);
  }

  void reserveUser(String user, String namespace) {
    etcd.call(
        KVGrpc.getTxnMethod(),
        EtcdRequests.putIfAbsent(retiredUserKey(user), ByteString.copyFromUtf8(namespace)));
  }

  Set<String> namespaces() {
    return valuesUnder(SCHEMAS, entry -> parse(entry).namespace());
  }

  Set<String> formerNamespaces() {
    return valuesUnder(RETIRED_SCHEMAS, EtcdClaims::text);
  }

  private Set<String> valuesUnder(String folder, Function<KeyValue, String> value) {
    Set<String> values = new HashSet<>();
    new EtcdScan(etcd, KeyRange.under(folder))
        .read(() -> {}, page -> page.forEach(entry -> values.add(value.apply(entry))));
    return values;
  }

  private boolean ifUnchanged(Entries entries, List<RequestOp> steps) {
    StoreNames names = entries.names();
    TxnRequest transaction =
        TxnRequest.newBuilder()
            .addCompare(unchanged(schemaKey(names), entries.schema()))
            .addCompare(unchanged(userKey(names), entries.user()))
            .addCompare(unchanged(retiredUserKey(names.user()), entries.retiredUser()))
            .addCompare(unchanged(retiredSchemaKey(names), entries.retiredSchema()))
            .addAllSuccess(steps)
            .build();
    return etcd.call(KVGrpc.getTxnMethod(), transaction).getSucceeded();
  }

  private static Compare.Builder unchanged(ByteString key, Optional<KeyValue> entry) {
    return Compare.newBuilder()
        .setKey(key)
        .setTarget(Compare.CompareTarget.MOD)
        .setResult(Compare.CompareResult.EQUAL)
        .setModRevision(entry.map(KeyValue::getModRevision).orElse(0L));
  }

  private static RequestOp put(ByteString key, String value) {
    return EtcdRequests.put(key, ByteString.copyFromUtf8(value));
  }

  private static boolean isLive(StoredClaim claim) {
    return claim.data().role() == DataMark.Role.Live;
  }

  private static String text(KeyValue entry) {
    return entry.getValue().toStringUtf8();
  }

  private static StoredClaim parse(KeyValue entry) {
    try {
      return StoredClaim.read(Json.parse(text(entry)));
    } catch (IllegalArgumentException e) {
      throw new StoreException("key " + entry.getKey().toStringUtf8() + " does not hold a claim");
    }
  }

  private static ByteString schemaKey(StoreNames names) {
    return ByteString.copyFromUtf8(SCHEMAS + "/" + names.schema());
  }

  private static ByteString userKey(StoreNames names) {
    return ByteString.copyFromUtf8("kamaji/claims/user/" + names.user());
  }

  private static ByteString retiredUserKey(String user) {
    return ByteString.copyFromUtf8("kamaji/retired-users/" + user);
  }

  private static ByteString retiredSchemaKey(StoreNames names) {
    return ByteString.copyFromUtf8(RETIRED_SCHEMAS + "/" + names.schema());
  }
}
