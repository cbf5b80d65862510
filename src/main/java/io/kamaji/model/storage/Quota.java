package io.kamaji.model.storage;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.model.condition.Verdict;
import io.kamaji.value.StoreUsage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares a tenant's usage with its quota. It uses the usage in status, so that a restart of the
 * operator changes no verdict.
 */
public record Quota(TenantControlPlane resource) {
  public static final String CONDITION = "WithinQuota";

  /** An idle cluster's events alone change the usage by up to this much, which is not reported. */
  private static final StoreUsage NOISE = new StoreUsage(1000, 4L << 20);

  public Optional<TenantSpec.StoreQuota> limits() {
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

  /** The quota's condition for the storage status about to be written; empty without a quota. */
  public Optional<Verdict> verdict(TenantStatus.@Nullable Storage storage) {
    if (limits().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        storage == null || storage.usage() == null
            ? Verdict.unknown("NotMeasured", "The usage has not been measured yet.")
            : verdict(storage.usage()));
  }

  public Optional<Long> keys() {
    return limits().map(TenantSpec.StoreQuota::keys);
  }

  /** The quota's size in bytes. */
  public Optional<Long> size() {
    return limits()
        .map(TenantSpec.StoreQuota::size)
        .map(size -> size.getNumericalAmount().min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
  }

  private Verdict verdict(StoreUsage usage) {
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
