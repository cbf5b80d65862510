package io.kamaji.datastore.etcd;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.DeleteRangeRequest;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.TxnRequest;
import io.kamaji.datastore.Footprint;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.transfer.Revisions;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Profile;
import io.kamaji.value.StoreNames;
import io.kamaji.value.StoreUsage;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** The keys under one tenant's prefix. */
final class EtcdData implements TenantData {
  /** Outside every tenant's prefix, like the claims. */
  private static final PutRequest TICK =
      PutRequest.newBuilder().setKey(ByteString.copyFromUtf8("kamaji/revision")).build();

  private static final ByteString EPOCH = ByteString.copyFromUtf8("kamaji/epoch");

  private static final int TICKS_AT_ONCE = 1000;

  private final StoreAccess access;
  private final EtcdMembers etcd;
  private final StoreNames names;
  private final KeyRange range;

  EtcdData(StoreAccess access, EtcdMembers etcd, StoreNames names) {
    this.access = access;
    this.etcd = etcd;
    this.names = names;
    this.range = KeyRange.of(names.schema());
  }

  // etcd checks a write's rights as it applies it, in the same log as this change.
  @Override
  public void fence() {
    etcd.run(() -> new EtcdAccounts(etcd).makeReadOnly(names.schema(), range));
  }

  @Override
  public boolean acceptsWrites(String password) {
    // Rights are checked for both branches, and no key has a negative version. The trial is a
    // deletion because a full etcd refuses a put before it looks at the rights.
    TxnRequest never =
        TxnRequest.newBuilder()
            .addCompare(
                Compare.newBuilder()
                    .setKey(range.start())
                    .setTarget(Compare.CompareTarget.VERSION)
                    .setResult(Compare.CompareResult.LESS)
                    .setVersion(0))
            .addSuccess(
                RequestOp.newBuilder()
                    .setRequestDeleteRange(DeleteRangeRequest.newBuilder().setKey(range.start())))
            .build();
    try (EtcdMembers asTenant = new EtcdMembers(access, tenantCertificate())) {
      return asTenant.reporting(
          () -> asTenant.callUnless("permission denied", KVGrpc.getTxnMethod(), never).isPresent());
    }
  }

  @Override
  public long revision() {
    return etcd.reporting(
        () ->
            etcd.call(
                    KVGrpc.getRangeMethod(),
                    RangeRequest.newBuilder().setKey(TICK.getKey()).build())
                .getHeader()
                .getRevision());
  }

  /** The cluster's ID will not do: members that lose their volumes form one with the same ID. */
  @Override
  public Optional<String> epoch() {
    return value(EPOCH).or(this::startEpoch).map(ByteString::toStringUtf8);
  }

  @Override
  public Optional<ByteString> find(String name) {
    return value(keyOf(name));
  }

  @Override
  public void create(String name, ByteString value) {
    putIfAbsent(keyOf(name), value);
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
            etcd.repeat(KVGrpc.getPutMethod(), TICK, (int) Math.min(missing - 1, TICKS_AT_ONCE));
            // This one reports a failure, and tells how many of the others counted.
            missing = revision - etcd.call(KVGrpc.getPutMethod(), TICK).getHeader().getRevision();
          }
        });
  }

  @Override
  public void export(Consumer<List<StoredKey>> pages) {
    EtcdExpiries expiries = new EtcdExpiries(etcd);
    etcd.run(
        () ->
            new EtcdScan(etcd, range)
                .read(
                    () -> {},
                    page ->
                        pages.accept(
                            page.stream()
                                .map(
                                    entry ->
                                        new StoredKey(
                                            StoredKey.PREFIX
                                                + entry
                                                    .getKey()
                                                    .substring(range.start().size())
                                                    .toStringUtf8(),
                                            entry.getValue(),
                                            expiries.secondsLeft(entry.getLease())))
                                .toList())));
  }

  @Override
  public long lastingKeys() {
    LongAdder count = new LongAdder();
    etcd.run(
        () ->
            new EtcdScan(etcd, range)
                .readNames(
                    page ->
                        count.add(page.stream().filter(entry -> entry.getLease() == 0).count())));
    return count.sum();
  }

  @Override
  public void clear() {
    etcd.run(
        () ->
            etcd.call(
                KVGrpc.getDeleteRangeMethod(),
                DeleteRangeRequest.newBuilder()
                    .setKey(range.start())
                    .setRangeEnd(range.end())
                    .build()));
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
    long ticks = missing > Revisions.MOST_WRITES ? 0 : missing;
    return etcd.reporting(() -> new EtcdCapacity(access, etcd).objectionTo(footprint, ticks));
  }

  @Override
  public Import startImport() {
    return new EtcdImport(etcd, range);
  }

  @Override
  public StoreUsage usage(Runnable pace) {
    LongSummaryStatistics sizes = new LongSummaryStatistics();
    etcd.run(
        () ->
            new EtcdScan(etcd, range)
                .read(pace, page -> page.forEach(entry -> sizes.accept(entry.getValue().size()))));
    return new StoreUsage(sizes.getCount(), sizes.getSum());
  }

  private Optional<ByteString> value(ByteString key) {
    return etcd.reporting(
        () ->
            etcd
                .call(KVGrpc.getRangeMethod(), RangeRequest.newBuilder().setKey(key).build())
                .getKvsList()
                .stream()
                .findFirst()
                .map(entry -> entry.getValue()));
  }

  private Optional<ByteString> startEpoch() {
    putIfAbsent(EPOCH, ByteString.copyFromUtf8(UUID.randomUUID().toString()));
    return value(EPOCH);
  }

  private void putIfAbsent(ByteString key, ByteString value) {
    TxnRequest put =
        TxnRequest.newBuilder()
            .addCompare(
                Compare.newBuilder()
                    .setKey(key)
                    .setTarget(Compare.CompareTarget.VERSION)
                    .setVersion(0))
            .addSuccess(
                RequestOp.newBuilder()
                    .setRequestPut(PutRequest.newBuilder().setKey(key).setValue(value)))
            .build();
    etcd.run(() -> etcd.call(KVGrpc.getTxnMethod(), put));
  }

  private ByteString keyOf(String name) {
    return range.start().concat(ByteString.copyFromUtf8(name.substring(StoredKey.PREFIX.length())));
  }

  private StoreAccess.Client tenantCertificate() {
    SecureRandom random = new SecureRandom();
    Credential issued =
        new Issuer(() -> KeyAlgorithm.ECDSA_P256.generate(random), random, Instant.now())
            .leaf(Profile.client(names.user()), access.signer());
    return new StoreAccess.Client(issued, issued.certificatePem());
  }
}
