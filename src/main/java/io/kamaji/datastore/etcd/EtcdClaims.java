package io.kamaji.datastore.etcd;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.DeleteRangeRequest;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.TxnRequest;
import io.kamaji.api.Json;
import io.kamaji.api.StoreNames;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Who owns each schema and user. A claim is two keys, written and deleted together, that start with
 * no '/' and so lie outside every tenant's prefix.
 */
final class EtcdClaims {
  private static final Pattern UID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  /**
   * The keys about a pair of names, as read at one revision.
   *
   * @param retired the namespace that last had the user. etcd cannot revoke a certificate, so
   *     whoever kept one from there would have the rights of any later tenant with that user.
   */
  record Held(
      StoreNames names,
      Optional<KeyValue> schema,
      Optional<KeyValue> user,
      Optional<KeyValue> retired) {
    Optional<StoredClaim> claim() {
      return schema.or(() -> user).map(EtcdClaims::parse);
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
      if (user.isEmpty()
          && retired
              .filter(entry -> !entry.getValue().toStringUtf8().equals(claim.namespace()))
              .isPresent()) {
        throw new NameRefusedException(
            ofUser
                + " was a deleted tenant's in another namespace, whose certificate would still open"
                + " it");
      }
    }
  }

  private final EtcdMembers etcd;

  EtcdClaims(EtcdMembers etcd) {
    this.etcd = etcd;
  }

  Held read(StoreNames names) {
    TxnRequest.Builder all = TxnRequest.newBuilder();
    Stream.of(schemaKey(names), userKey(names), retiredKey(names))
        .forEach(
            key ->
                all.addSuccess(
                    RequestOp.newBuilder().setRequestRange(RangeRequest.newBuilder().setKey(key))));
    List<Optional<KeyValue>> found =
        etcd.call(KVGrpc.getTxnMethod(), all.build()).getResponsesList().stream()
            .map(answer -> answer.getResponseRange().getKvsList().stream().findFirst())
            .toList();
    return new Held(names, found.get(0), found.get(1), found.get(2));
  }

  /** Makes both keys say the claim, unless someone has changed them since they were read. */
  boolean write(Held held, Claim claim) {
    StoredClaim wanted = StoredClaim.of(claim, held.claim());
    if (Stream.of(held.schema(), held.user())
        .allMatch(entry -> entry.map(EtcdClaims::parse).equals(Optional.of(wanted)))) {
      return true;
    }
    return write(held, wanted);
  }

  boolean write(Held held, StoredClaim wanted) {
    String value = Json.write(wanted);
    return ifUnchanged(
        held, List.of(put(schemaKey(held.names()), value), put(userKey(held.names()), value)));
  }

  void release(Held held, Claim claim) {
    StoreNames names = held.names();
    List<RequestOp> steps =
        new ArrayList<>(List.of(delete(schemaKey(names)), delete(userKey(names))));
    // A UID never recurs, so the default user leaves nothing behind.
    if (!UID.matcher(names.user()).matches()) {
      steps.add(put(retiredKey(names), claim.namespace()));
    }
    ifUnchanged(held, steps);
  }

  private boolean ifUnchanged(Held held, List<RequestOp> steps) {
    StoreNames names = held.names();
    TxnRequest transaction =
        TxnRequest.newBuilder()
            .addCompare(unchanged(schemaKey(names), held.schema()))
            .addCompare(unchanged(userKey(names), held.user()))
            .addCompare(unchanged(retiredKey(names), held.retired()))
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
    return RequestOp.newBuilder()
        .setRequestPut(PutRequest.newBuilder().setKey(key).setValue(ByteString.copyFromUtf8(value)))
        .build();
  }

  private static RequestOp delete(ByteString key) {
    return RequestOp.newBuilder()
        .setRequestDeleteRange(DeleteRangeRequest.newBuilder().setKey(key))
        .build();
  }

  private static StoredClaim parse(KeyValue entry) {
    try {
      return StoredClaim.read(Json.parse(entry.getValue().toStringUtf8()));
    } catch (IllegalArgumentException e) {
      throw new StoreException("key " + entry.getKey().toStringUtf8() + " does not hold a claim");
    }
  }

  private static ByteString schemaKey(StoreNames names) {
    return ByteString.copyFromUtf8("kamaji/claims/schema/" + names.schema());
  }

  private static ByteString userKey(StoreNames names) {
    return ByteString.copyFromUtf8("kamaji/claims/user/" + names.user());
  }

  private static ByteString retiredKey(StoreNames names) {
    return ByteString.copyFromUtf8("kamaji/retired-users/" + names.user());
  }
}
