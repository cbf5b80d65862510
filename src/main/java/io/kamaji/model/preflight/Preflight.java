package io.kamaji.model.preflight;

import com.google.common.collect.Streams;
import io.kamaji.api.Finalizers;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.validation.SpecRules;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds what would keep a spec's programs from starting, or its workers from joining. Only
 * admission refuses these faults: a stored tenant that has one may well serve, so passes go on.
 *
 * <p>Old and new faults are compared by their messages, so a message must hold nothing that an
 * unrelated edit would change.
 */
public final class Preflight {
  private static final int MOST_NAMED = 5;

  private Preflight() {}

  /** Throws {@link InvalidField} for new faults, and gives the others as warnings. */
  public static List<String> check(Optional<TenantControlPlane> old, Tenant tenant) {
    List<String> faults = faults(tenant);
    if (faults.isEmpty()) {
      return faults;
    }
    if (old.isEmpty()) {
      return refuseNew(faults, isRestored(tenant.resource()) ? faults : List.of());
    }
    return refuseNew(faults, old.get(), Preflight::faults);
  }

  /**
   * Refuses the faults that {@code finder} does not find in the stored spec. An invalid spec cannot
   * be searched, and the edit that repairs it must not be refused for a fault that it already had.
   */
  public static List<String> refuseNew(
      List<String> faults, TenantControlPlane stored, Function<Tenant, List<String>> finder) {
    List<String> earlier;
    try {
      earlier = finder.apply(SpecRules.validate(stored));
    } catch (InvalidField e) {
      earlier = faults;
    }
    return refuseNew(faults, earlier);
  }

  public static List<String> refuseNew(List<String> faults, List<String> earlier) {
    String added =
        faults.stream()
            .filter(fault -> !earlier.contains(fault))
            .limit(MOST_NAMED)
            .collect(Collectors.joining(". "));
    if (!added.isEmpty()) {
      throw new InvalidField(added);
    }
    return faults.stream().limit(MOST_NAMED).toList();
  }

  /** The faults outside the IP ranges. A KamajiControlPlane's ranges are not known yet. */
  public static List<String> faultsBesideRanges(Tenant tenant) {
    return Streams.concat(
            FlagFaults.of(tenant),
            PluginFaults.of(tenant),
            PatchFaults.of(tenant),
            ObjectFaults.of(tenant))
        .distinct()
        .toList();
  }

  private static List<String> faults(Tenant tenant) {
    return Stream.concat(RangeFaults.of(tenant), faultsBesideRanges(tenant).stream()).toList();
  }

  /** Whether the tenant comes from a backup or another management cluster, and so has run. */
  public static boolean isRestored(TenantControlPlane tenant) {
    TenantStorageState storage = new TenantStorageState(tenant);
    return storage.restore().isPresent()
        || storage.recordedNames().isPresent()
        || tenant.hasFinalizer(Finalizers.TENANT);
  }
}
