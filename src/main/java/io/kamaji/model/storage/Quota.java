package io.kamaji.model.storage;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.Sizes;
import io.kamaji.value.StoreUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a tenant's usage with its quota. It uses the usage in status, so that a restart of the
 * operator changes no verdict.
 *
 * @param ceiling the bytes that its DataStore allows any tenant, which no spec can raise
 */
public record Quota(TenantControlPlane resource, Optional<Long> ceiling) {
  public static final String CONDITION = "WithinQuota";

  /** An idle cluster's events alone change the usage by up to this much, which is not reported. */
  private static final StoreUsage NOISE = new StoreUsage(1000, 4L << 20);

  /** The quota of the spec alone. */
  public Quota(TenantControlPlane resource) {
    this(resource, Optional.empty());
  }

  public static Quota of(TenantControlPlane tenant, Function<String, Optional<DataStore>> stores) {
    return new Quota(
        tenant,
        new TenantStorageState(tenant)
            .boundStore()
            .flatMap(stores)
            .flatMap(DataStore::tenantCeiling));
  }

  /** Whether the tenant has a quota of its own, or has used half of the ceiling. */
  public boolean needsCloseWatch() {
    return limits().isPresent()
        || reported()
            .filter(usage -> usage.bytes() > ceiling.orElse(Long.MAX_VALUE) / 2)
            .isPresent();
  }

  private Optional<TenantSpec.StoreQuota> limits() {
    return Optional.ofNullable(resource.getSpec())
        .map(TenantSpec::dataStoreQuota)
        .filter(limits -> limits.size() != null || limits.keys() != null);
  }

  public static boolean saysExceeded(Verdict condition) {
    return condition.status().equals("False");
  }

  public boolean isExceeded() {
    return reported().filter(this::isExceededBy).isPresent();
  }

  public boolean isExceededBy(StoreUsage usage) {
    return !excess(usage).isEmpty();
  }

  /**
   * Whether status should change to this measurement.
   *
   * @param started whether an API server has written its first objects
   */
  public boolean isNews(StoreUsage measured, boolean started) {
    if (reported().isEmpty() && (limits().isPresent() || (started && measured.keys() > 0))) {
      return true;
    }
    StoreUsage last = reported().orElse(new StoreUsage(0, 0));
    return !excess(last).equals(excess(measured))
        || moved(last.keys(), measured.keys(), NOISE.keys(), keys())
        || moved(last.bytes(), measured.bytes(), NOISE.bytes(), size());
  }

  /**
   * The quota's condition for the storage status about to be written; empty if no limit matters.
   */
  public Optional<Verdict> verdict(TenantStatus.@Nullable Storage storage) {
    if (limits().isEmpty()) {
      return Optional.ofNullable(storage)
          .map(TenantStatus.Storage::usage)
          .filter(this::isExceededBy)
          .map(this::verdict);
    }
    return Optional.of(
        storage == null || storage.usage() == null
            ? Verdict.unknown("NotMeasured", "The usage has not been measured yet.")
            : verdict(storage.usage()));
  }

  public Optional<Long> keys() {
    return limits().map(TenantSpec.StoreQuota::keys);
  }

  /** The bytes that the quota and the ceiling both allow. */
  public Optional<Long> size() {
    Optional<Long> own = limits().map(TenantSpec.StoreQuota::size).map(Sizes::bytes);
    return Stream.concat(own.stream(), ceiling.stream()).min(Long::compare);
  }

  private Verdict verdict(StoreUsage usage) {
    if (usage.bytes() > ceiling.orElse(Long.MAX_VALUE)) {
      return Verdict.no(
          "CeilingExceeded",
          "The tenant stores more than the %s that its DataStore allows, so its API refuses to grow. Delete objects in it, or ask for a higher tenantCeiling."
              .formatted(Sizes.mebibytes(ceiling.orElseThrow())));
    }
    return isExceededBy(usage)
        ? Verdict.no(
            "QuotaExceeded",
            "The tenant stores more than spec.dataStoreQuota allows in "
                + String.join(" and ", excess(usage))
                + ", so its API refuses to grow. Delete objects in it, or raise the quota.")
        : Verdict.yes("WithinQuota", "The tenant stores no more than spec.dataStoreQuota allows.");
  }

  private List<String> excess(StoreUsage usage) {
    List<String> exceeded = new ArrayList<>();
    if (usage.bytes() > size().orElse(Long.MAX_VALUE)) {
      exceeded.add("size");
    }
    if (usage.keys() > keys().orElse(Long.MAX_VALUE)) {
      exceeded.add("keys");
    }
    return exceeded;
  }

  private Optional<StoreUsage> reported() {
    return Optional.ofNullable(resource.statusOrEmpty().storage()).map(TenantStatus.Storage::usage);
  }

  /**
   * Whether the change is worth reporting. A small quota lowers the threshold, so that status shows
   * the usage approaching it.
   */
  private static boolean moved(long from, long to, long noise, Optional<Long> limit) {
    long floor = Math.min(noise, limit.map(most -> most / 10).orElse(noise));
    long distance = Math.abs(to - from);
    return distance > 0 && distance >= floor && distance * 10 >= from;
  }
}
