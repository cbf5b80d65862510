package io.kamaji.it.driver;

import static io.kamaji.it.support.Eventually.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.StoreUnderTest;
import io.kamaji.it.support.store.TenantSession;
import io.kamaji.value.Login;
import io.kamaji.value.StoreNames;
import io.kamaji.value.StoreUsage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every driver promises, as a tenant sees it on a real store. */
public abstract class DriverContract {
  private static final String PASSWORD = "p@ss/w:rd";
  private static final long FAR_AHEAD = 3000;

  private final StoreUnderTest.Variant variant;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final StoreUnderTest store;
  private final Driver driver;
  private final Claim claim = claimOn(TestHost.uniqueName("a_b"));
  private final TenantData data;

  DriverContract(StoreUnderTest.Variant variant) {
    this.variant = variant;
    store = closedLater(StoreUnderTest.open(variant));
    driver = store.driver();
    data = driver.data(claim.names());
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void aTenantsDataLastsUntilItsOwnerRemovesIt() {
    assertThat(driver.probe().faults()).isEmpty();
    assertThat(driver.knows(claim.names())).isFalse();
    assertThat(driver.provision(claim, PASSWORD).holdsData()).isFalse();
    assertThat(driver.knows(claim.names())).isTrue();
    try (TenantSession tenant = session(store, claim)) {
      tenant.put("pods/a", "kept");
    }

    for (Claim stranger :
        List.of(
            incarnation("new-uid", "wrong"),
            new Claim(
                claim.names(), "elsewhere", claim.name(), "other", "token", Claim.Takes.KAMAJIS))) {
      assertThatThrownBy(() -> driver.provision(stranger, "other"))
          .isInstanceOf(NameRefusedException.class);
      assertThat(driver.remove(stranger)).isFalse();
      assertThat(driver.retain(stranger)).isFalse();
    }
    assertThat(driver.provision(claim, PASSWORD).holdsData()).isTrue();
    try (TenantSession tenant = session(store, claim)) {
      assertThat(tenant.get("pods/a")).isEqualTo("kept");
    }

    assertThat(driver.remove(claim)).isTrue();
    assertThat(driver.knows(claim.names())).isFalse();
    assertThat(driver.remove(claim)).isTrue();
    assertThat(driver.provision(incarnation("new-uid", "wrong"), PASSWORD).holdsData()).isFalse();
  }

  @Test
  void retainedDataIsClosedUntilARestoredCopyTakesIt() {
    TenantSession original = session(store, claim);
    original.put("pods/a", "kept");

    assertThat(driver.retain(claim)).isTrue();

    original.tryPut("pods/b", "late").refusal();
    original.close();
    assertThat(driver.retain(claim)).isTrue();
    assertThatThrownBy(() -> driver.provision(incarnation("new-uid", "wrong"), PASSWORD))
        .isInstanceOf(NameRefusedException.class);
    TenantSession copy = session(store, incarnation("new-uid", "token"));
    copy.put("pods/c", "new");
    assertThat(driver.remove(claim)).as("the original can remove its copy's data").isFalse();
    assertThat(copy.keys("pods/")).containsExactly("pods/a", "pods/c");
  }

  @Test
  void oneTenantsCredentialsDoNotReachAnothersData() {
    Login own = driver.provision(claim, PASSWORD).login();
    // As an SQL pattern, the first schema's name matches this one.
    Claim neighbour = claimOn(claim.names().schema().replace('_', 'x'));
    if (store.directRead().isEmpty()) {
      assertThatThrownBy(() -> driver.provision(neighbour, PASSWORD))
          .isInstanceOf(NameRefusedException.class)
          .hasMessageContaining("one tenant");
      return;
    }
    session(store, neighbour).put("secrets/private", "value");
    BiFunction<Login, String, CommandResult> read = store.directRead().get();
    String schema = neighbour.names().schema();

    assertThat(read.apply(own, schema).refusal()).containsIgnoringCase("denied");
    assertThat(driver.remove(claim)).isTrue();
    assertThat(read.apply(driver.provision(neighbour, PASSWORD).login(), schema).text())
        .contains("secrets/private");
  }

  @Test
  void anAwkwardNameWorksOrIsRefusedClearly() {
    // '_' and '-' are in the names of the other tests.
    for (String stem : List.of("a'b", "a\"b", "a`b", "a%b", "a".repeat(196))) {
      Claim awkward = claimOn(TestHost.uniqueName(stem));
      try (TenantSession tenant = session(store, awkward)) {
        tenant.put("pods/a", "value");
        assertThat(exported(driver.data(awkward.names()))).as(stem).containsOnlyKeys("pods/a");
      } catch (NameRefusedException e) {
        assertThat(e.getMessage()).as(stem).containsAnyOf("schema", "user");
      }
      assertThat(driver.remove(awkward)).as(stem).isTrue();
      assertThat(driver.knows(awkward.names())).as(stem).isFalse();
    }
  }

  @Test
  void aFenceStopsWritesAndNotReadsUntilItIsLifted() {
    TenantSession tenant = session(store, claim);
    tenant.put("pods/a", "before");
    assertThat(data.acceptsWrites(PASSWORD)).isTrue();

    data.fence();
    data.fence();

    assertThat(data.acceptsWrites(PASSWORD)).isFalse();
    tenant.tryPut("pods/a", "lost").refusal();
    tenant.tryPut("pods/b", "lost").refusal();
    eventually(() -> assertThat(tenant.get("pods/a")).isEqualTo("before"));
    assertThat(exported(data)).containsOnlyKeys("pods/a");

    driver.provision(claim, PASSWORD);

    assertThat(data.acceptsWrites(PASSWORD)).isTrue();
    eventually(() -> tenant.put("pods/b", "after"));
    assertThat(exported(data)).containsOnlyKeys("pods/a", "pods/b");
  }

  @Test
  void theLiveKeysMoveToAnotherSchemaInTheOrderOfAMigration() {
    TenantSession source = session(store, claim);
    String repetitive = (noise(1, 3000) + "-".repeat(70_000)).repeat(16);
    source.put("pods/gone", "deleted");
    source.put("pods/a.b:c", "old");
    source.put("pods/a.b:c", "new");
    source.put("pods/large", repetitive);
    source.putExpiring("events/e", "event", 3600);
    source.delete("pods/gone");
    long seen = source.revision();
    StoreUnderTest other = closedLater(StoreUnderTest.open(variant));
    Claim moved = claimOn(TestHost.uniqueName("target"));
    try (TenantSession earlier = session(other, moved)) {
      earlier.put("pods/gone", "stale");
    }
    TenantData target = other.driver().data(moved.names());

    data.fence();
    assertThat(data.revision()).isGreaterThanOrEqualTo(seen);
    long before = target.revision();
    target.clear();
    assertThat(target.revision()).isGreaterThanOrEqualTo(before);
    long ahead = Math.max(data.revision(), before) + FAR_AHEAD;
    assertThat(target.writesToReach(ahead)).isBetween(0L, ahead - before);
    target.raiseRevision(ahead);
    assertThat(target.writesToReach(ahead)).isZero();
    try (TenantData.Import copy = target.startImport()) {
      data.export(copy::write);
      copy.finish();
    }
    target.raiseRevision(ahead + FAR_AHEAD);

    assertThat(List.of(data.lastingKeys(), target.lastingKeys())).containsOnly(2L);
    Map<String, StoredKey> keys = exported(target);
    assertThat(keys).containsOnlyKeys("pods/a.b:c", "pods/large", "events/e");
    assertThat(requireNonNull(keys.get("events/e")).secondsLeft()).isBetween(3000L, 3630L);
    assertThat(requireNonNull(keys.get("pods/large")).secondsLeft()).isZero();
    TenantSession tenant = session(other, moved);
    assertThat(tenant.keys("pods/")).containsExactly("pods/a.b:c", "pods/large");
    assertThat(tenant.get("pods/a.b:c")).isEqualTo("new");
    assertThat(tenant.get("pods/large").equals(repetitive))
        .as("the large value is intact")
        .isTrue();
    assertThat(tenant.entry("events/e").path("lease").asLong()).isNotZero();
    assertThat(tenant.entry("pods/large").path("mod_revision").asLong()).isGreaterThan(ahead);
    assertThat(tenant.revision()).isGreaterThanOrEqualTo(ahead + FAR_AHEAD);
    assertThat(tenant.put("pods/a.b:c", "newer")).isGreaterThan(ahead + FAR_AHEAD);
    tenant.delete("pods/large");
    assertThat(target.usage(() -> {}))
        .isEqualTo(new StoreUsage(2, "newer".length() + "event".length()));
  }

  @Test
  void aServerStartsOnASchemaThatWasOnlyCleared() {
    driver.provision(claim, PASSWORD);
    data.clear();
    long ahead = data.revision() + FAR_AHEAD;
    data.raiseRevision(ahead);
    data.clear();
    try (TenantData.Import nothing = data.startImport()) {
      nothing.finish();
    }

    assertThat(exported(data)).isEmpty();
    assertThat(session(store, claim).put("pods/a", "first")).isGreaterThan(ahead);
  }

  @Test
  void largeValuesAfterManySmallOnesComeInBoundedPages() {
    List<StoredKey> keys =
        Stream.concat(
                IntStream.range(0, 2100).mapToObj(i -> key("a/" + i, noise(i, 30))),
                IntStream.range(0, 32).mapToObj(i -> key("b/" + i, noise(i, 700_000))))
            .toList();
    driver.provision(claim, PASSWORD);
    data.clear();
    try (TenantData.Import copy = data.startImport()) {
      copy.write(keys.subList(0, 1500));
      copy.write(keys.subList(1500, keys.size()));
      copy.finish();
    }

    List<List<StoredKey>> pages = new ArrayList<>();
    data.export(page -> pages.add(List.copyOf(page)));
    AtomicInteger paced = new AtomicInteger();
    StoreUsage usage = data.usage(paced::incrementAndGet);

    assertThat(
            pages.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(StoredKey::name))
                .toList())
        .isEqualTo(keys.stream().sorted(Comparator.comparing(StoredKey::name)).toList());
    assertThat(pages).allSatisfy(page -> assertThat(bytes(page)).isLessThanOrEqualTo(16 << 20));
    assertThat(usage).isEqualTo(new StoreUsage(keys.size(), bytes(keys)));
    assertThat(paced).hasPositiveValue();
    TenantSession tenant = session(store, claim);
    assertThat(tenant.keys("a/")).hasSize(2100);
    assertThat(tenant.get("b/31").equals(noise(31, 700_000)))
        .as("a large value is intact")
        .isTrue();
  }

  private TenantSession session(StoreUnderTest on, Claim of) {
    Login login = on.driver().provision(of, PASSWORD).login();
    return closedLater(on.sessions().apply(login, of.names().schema()));
  }

  private <T extends AutoCloseable> T closedLater(T resource) {
    opened.push(resource);
    return resource;
  }

  private Claim incarnation(String uid, String token) {
    return new Claim(
        claim.names(), claim.namespace(), claim.name(), uid, token, Claim.Takes.NOTHING);
  }

  public static Claim claimOn(String name) {
    return new Claim(
        new StoreNames(name, name),
        "namespace",
        TestHost.uniqueName("tenant"),
        "uid",
        "token",
        Claim.Takes.NOTHING);
  }

  static Map<String, StoredKey> exported(TenantData from) {
    List<StoredKey> keys = new ArrayList<>();
    from.export(keys::addAll);
    return keys.stream()
        .collect(
            Collectors.toMap(
                key -> key.name().replaceFirst("^" + StoredKey.PREFIX, ""), key -> key));
  }

  static StoredKey key(String name, String value) {
    return new StoredKey(StoredKey.PREFIX + name, ByteString.copyFromUtf8(value), 0);
  }

  /** Text that does not compress. */
  public static String noise(int seed, int length) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes).substring(0, length);
  }

  private static long bytes(List<StoredKey> keys) {
    return keys.stream().mapToLong(key -> key.value().size()).sum();
  }
}
