package io.kamaji.model.datastore;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.value.StoreFailure;
import io.kamaji.value.StoreHealth;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Computes a DataStore's conditions, by type, for each outcome of validating and probing it. */
public final class StoreVerdicts {
  public static final String KEY_IS_ADMINISTRATOR = "ClientKeyIsAdministrator";

  private static final Verdict VALID = Verdict.yes("DataStoreIsValid", "");
  private static final Verdict NOT_ASKED =
      Verdict.unknown("NotProbed", "The store has not answered yet.");

  /** The conditions in the order of status. {@code kubectl get} shows the first that is false. */
  private static final List<String> TYPES =
      List.of(
          DataStoreStatus.VALIDATION,
          DataStoreStatus.REACHABLE,
          DataStoreStatus.WRITABLE,
          DataStoreStatus.SUPPORTED,
          DataStoreStatus.AUTH_ENABLED,
          DataStoreStatus.ISOLATES_TENANTS,
          DataStoreStatus.ALARM_FREE);

  /**
   * Shorter failures, such as an election or a restart, go unreported, so that they do not rewrite
   * every tenant's status twice.
   */
  private static final Duration LONGEST_BLIP = Duration.ofSeconds(7);

  private StoreVerdicts() {}

  public static Map<String, Verdict> invalid(String reason, String message) {
    Map<String, Verdict> verdicts = ofValid(type -> NOT_ASKED);
    verdicts.put(DataStoreStatus.VALIDATION, Verdict.no(reason, message));
    return verdicts;
  }

  /** Until the first answer, what was last reported stands, so that a restart writes nothing. */
  public static Map<String, Verdict> beingProbed(DataStore store) {
    Map<String, Verdict> verdicts = ofValid(type -> lastReported(store, type));
    keepAlarm(store, verdicts);
    return verdicts;
  }

  /**
   * For a store whose probe has failed.
   *
   * @param lasting the time since the first of the probes that have failed in a row
   */
  public static Map<String, Verdict> failing(
      DataStore store, StoreFailure failure, String cause, Duration lasting) {
    if (lasting.compareTo(LONGEST_BLIP) < 0
        && lastReported(store, DataStoreStatus.REACHABLE).holds()) {
      return beingProbed(store);
    }
    Map<String, Verdict> verdicts = ofValid(type -> NOT_ASKED);
    // An outage does not cure these two faults, so they stay reported.
    keepIfFalse(store, verdicts, DataStoreStatus.ISOLATES_TENANTS, DataStoreStatus.SUPPORTED);
    Verdict failed = Verdict.no(failure.name(), cause);
    verdicts.put(DataStoreStatus.REACHABLE, failed);
    if (failure.stopsTenantsWrites()) {
      verdicts.put(DataStoreStatus.WRITABLE, failed);
    } else {
      keepAlarm(store, verdicts);
    }
    return verdicts;
  }

  /** The value of {@code status.ready}. */
  public static boolean isReady(DataStore store, Map<String, Verdict> verdicts) {
    List<Verdict> needed =
        Stream.of(
                DataStoreStatus.VALIDATION,
                DataStoreStatus.REACHABLE,
                DataStoreStatus.WRITABLE,
                DataStoreStatus.SUPPORTED)
            .map(type -> verdicts.getOrDefault(type, NOT_ASKED))
            .toList();
    // Kamaji's "ready" stands until the first probe, so that a takeover shows no outage.
    DataStoreStatus old = store.getStatus();
    boolean wasReady =
        old != null
            && old.ready()
            && (old.observedGeneration() == null
                || old.observedGeneration().equals(store.getMetadata().getGeneration()));
    return needed.stream()
        .allMatch(verdict -> verdict.holds() || (wasReady && verdict.equals(NOT_ASKED)));
  }

  public static Map<String, Verdict> answering(StoreHealth health) {
    List<String> faults = health.faults();
    List<String> weakVersions = health.weakVersions();
    boolean authEnabled = health.authEnabled();
    Verdict reachable =
        faults.isEmpty()
            ? Verdict.yes("Reachable", "Every endpoint answers.")
            : Verdict.yes(
                "SomeEndpointsDown", "The store answers, but " + String.join("; ", faults));
    Verdict auth =
        authEnabled
            ? Verdict.yes("AuthEnabled", "")
            : Verdict.no(
                "AuthDisabled",
                "Auth is off, so any tenant's certificate can read and write every key. Add the"
                    + " user root with the role root, then run: etcdctl auth enable");
    Verdict isolation =
        weakVersions.isEmpty()
            ? Verdict.yes("VersionIsSafe", "")
            : Verdict.no(
                "EtcdTooOld",
                "In etcd "
                    + String.join(", ", weakVersions)
                    + " a crafted request can reach another tenant's keys. Upgrade to 3.5.33,"
                    + " 3.6.14, 3.7.1 or newer.");
    if (!health.hasTenantKey()) {
      isolation =
          Verdict.no(
              KEY_IS_ADMINISTRATOR,
              "The client certificate may sign in as an administrator with no password, so the"
                  + " store takes no new tenants. Make the server ask for a password, or give it"
                  + " tlsConfig.certificateAuthority.privateKey and have it check the certificate's"
                  + " name.");
    }
    Verdict alarms = alarms(health.alarms());
    Verdict writable = alarms.holds() ? Verdict.yes("Writable", "") : alarms;
    Map<String, Verdict> found = ofValid(type -> NOT_ASKED);
    found.put(DataStoreStatus.REACHABLE, reachable);
    found.put(
        DataStoreStatus.WRITABLE,
        health.lackOfRoom().map(cause -> Verdict.no("StorageFull", cause)).orElse(writable));
    Optional<Verdict> tooOld = health.tooOld().map(cause -> Verdict.no("ServerTooOld", cause));
    found.put(DataStoreStatus.SUPPORTED, tooOld.orElse(Verdict.yes("Supported", "")));
    found.put(DataStoreStatus.AUTH_ENABLED, auth);
    found.put(
        DataStoreStatus.ISOLATES_TENANTS,
        authEnabled || !isolation.holds() ? isolation : Verdict.no("AuthDisabled", ""));
    found.put(DataStoreStatus.ALARM_FREE, alarms);
    return found;
  }

  public static Verdict deletion(List<String> usedBy) {
    return usedBy.isEmpty()
        ? Verdict.yes("DataStoreUnused", "")
        : Verdict.no(
            "DataStoreStillUsed", "Deletion waits until the tenants in status.usedBy are deleted.");
  }

  private static Verdict alarms(List<String> raised) {
    if (raised.isEmpty()) {
      return Verdict.yes("NoAlarms", "");
    }
    String remedy =
        raised.contains("CORRUPT")
            ? "Replace the damaged member"
            : "Unless spec.upkeep does so, compact and defragment it or raise"
                + " --quota-backend-bytes";
    return Verdict.no(
        "AlarmRaised",
        "etcd has raised %s, and refuses its tenants' writes. %s, then run: etcdctl alarm disarm"
            .formatted(String.join(" and ", raised), remedy));
  }

  /** Keeps reporting an alarm, which lasts until disarmed and leaves the tenants' pods ready. */
  private static void keepAlarm(DataStore store, Map<String, Verdict> verdicts) {
    if (Conditions.isFalse(store.conditions(), DataStoreStatus.ALARM_FREE)) {
      keepIfFalse(store, verdicts, DataStoreStatus.WRITABLE, DataStoreStatus.ALARM_FREE);
    }
  }

  private static void keepIfFalse(DataStore store, Map<String, Verdict> verdicts, String... types) {
    for (String type : types) {
      if (Conditions.isFalse(store.conditions(), type)) {
        verdicts.put(type, Verdict.of(Conditions.find(store.conditions(), type).orElseThrow()));
      }
    }
  }

  private static Verdict lastReported(DataStore store, String type) {
    return Conditions.find(store.conditions(), type)
        .filter(found -> store.getMetadata().getGeneration().equals(found.getObservedGeneration()))
        .map(Verdict::of)
        .orElse(NOT_ASKED);
  }

  private static Map<String, Verdict> ofValid(Function<String, Verdict> byType) {
    Map<String, Verdict> verdicts = new LinkedHashMap<>();
    TYPES.forEach(type -> verdicts.put(type, byType.apply(type)));
    verdicts.put(DataStoreStatus.VALIDATION, VALID);
    return verdicts;
  }
}
