package io.kamaji.datastore.etcd;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.DeleteRangeRequest;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.TxnRequest;
import io.kamaji.datastore.Footprint;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.transfer.Revisions;
import io.kamaji.value.StoreNames;
import io.kamaji.value.StoreUsage;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;

/** The keys under one tenant's prefix. */
record EtcdData(StoreAccess access, EtcdMembers etcd, StoreNames names, KeyRange range)
    implements TenantData {
  /** Raises the revision by one. Like the claims, its key is outside every tenant's prefix. */
  private static final PutRequest REVISION_BUMP =
      PutRequest.newBuilder().setKey(ByteString.copyFromUtf8("kamaji/revision")).build();

  private static final ByteString EPOCH = ByteString.copyFromUtf8("kamaji/epoch");

  private static final int BUMPS_AT_ONCE = 1000;

  EtcdData(StoreAccess access, EtcdMembers etcd, StoreNames names) {
    this(access, etcd, names, KeyRange.of(names.schema()));
  }

  // etcd checks a write's rights as it applies it, in the same log as this change.
  @Override
  public void fence() {
    etcd.run(() -> new EtcdAccounts(etcd).makeReadOnly(names.schema(), range));
  }

  @Override
  public boolean acceptsWrites(String password) {
    // The trial is a deletion because a full etcd refuses a put before it checks the rights.
    TxnRequest trial = EtcdRequests.dryRun(range.start(), EtcdRequests.delete(range.start()));
    try (EtcdMembers asTenant = new EtcdMembers(access, access.issueClient(names.user()))) {
      return asTenant.reporting(
          () -> asTenant.callUnless("permission denied", KVGrpc.getTxnMethod(), trial).isPresent());
    }
  }

  @Override
  public long revision() {
    RangeRequest.Builder request = RangeRequest.newBuilder().setKey(REVISION_BUMP.getKey());
    return etcd.reporting(() -> etcd.range(request)).getHeader().getRevision();
  }

  /** A random value in a key, as members that lose their volumes get the same cluster ID again. */
  @Override
  public Optional<String> epoch() {
    return value(EPOCH).or(this::startEpoch).map(ByteString::toStringUtf8);
  }

  @Override
  public Optional<ByteString> find(String name) {
    return value(range.keyOf(name));
  }

  @Override
  public void create(String name, ByteString value) {
    putIfAbsent(range.keyOf(name), value);
  }

  @Override
  public long writesToReach(long revision) {
    return Math.max(0, revision - revision());
  }

  @Override
  public void raiseRevision(long revision) {
    etcd.run(
        () -> {
          long missing = writesToReach(revision);
          while (missing > 0) {
            etcd.repeat(
                KVGrpc.getPutMethod(), REVISION_BUMP, (int) Math.min(missing - 1, BUMPS_AT_ONCE));
            // The batch ignores failures. This write reports one, and shows the revision reached.
            missing =
                revision
                    - etcd.call(KVGrpc.getPutMethod(), REVISION_BUMP).getHeader().getRevision();
          }
        });
  }

  @Override
  public void export(Consumer<List<StoredKey>> pages) {
    EtcdExpiries expiries = new EtcdExpiries(etcd);
    Function<KeyValue, StoredKey> exported =
        entry ->
            new StoredKey(
                range.nameOf(entry.getKey()),
                entry.getValue(),
                expiries.secondsLeft(entry.getLease()));
    scan().read(() -> {}, page -> pages.accept(page.stream().map(exported).toList()));
  }

  @Override
  public long lastingKeys() {
    LongAdder count = new LongAdder();
    scan().readNames(page -> count.add(page.stream().filter(key -> key.getLease() == 0).count()));
    return count.sum();
  }

  @Override
  public void clear() {
    DeleteRangeRequest request =
        DeleteRangeRequest.newBuilder().setKey(range.start()).setRangeEnd(range.end()).build();
    etcd.run(() -> etcd.call(KVGrpc.getDeleteRangeMethod(), request));
  }

  @Override
  public Optional<String> objectionTo(StoredKey key) {
    return key.name().startsWith(StoredKey.PREFIX)
        ? Optional.empty()
        : Optional.of("on etcd every key lies under " + StoredKey.PREFIX);
  }

  @Override
  public Optional<String> objectionTo(Footprint footprint, long revision) {
    long missing = writesToReach(revision);
    // A revision that is out of reach is not raised at all.
    long bumps = missing > Revisions.MOST_WRITES ? 0 : missing;
    return etcd.reporting(() -> new EtcdCapacity(access, etcd).objectionTo(footprint, bumps));
  }

  @Override
  public Import startImport() {
    return new EtcdImport(etcd, range);
  }

  @Override
  public StoreUsage usage(Runnable pace) {
    LongSummaryStatistics sizes = new LongSummaryStatistics();
    scan().read(pace, page -> page.forEach(entry -> sizes.accept(entry.getValue().size())));
    return new StoreUsage(sizes.getCount(), sizes.getSum());
  }

  private EtcdScan scan() {
    return new EtcdScan(etcd, range);
  }

  private Optional<ByteString> value(ByteString key) {
    return etcd.reporting(() -> etcd.first(RangeRequest.newBuilder().setKey(key)))
        .map(KeyValue::getValue);
  }

  private Optional<ByteString> startEpoch() {
    putIfAbsent(EPOCH, ByteString.copyFromUtf8(UUID.randomUUID().toString()));
    return value(EPOCH);
  }

  private void putIfAbsent(ByteString key, ByteString value) {
    etcd.run(() -> etcd.call(KVGrpc.getTxnMethod(), EtcdRequests.putIfAbsent(key, value)));
  }
}
