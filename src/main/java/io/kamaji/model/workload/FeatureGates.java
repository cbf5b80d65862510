package io.kamaji.model.workload;

import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Turns off ListFromCacheSnapshot for tenants on etcd. An API server drops a snapshot only after it
 * has compacted the store itself, which it never does in a shared etcd, so continue tokens would
 * not expire as Kubernetes promises.
 */
final class FeatureGates {
  private static final String FLAG = "--feature-gates";
  private static final String GATE = "ListFromCacheSnapshot";
  private static final String COMPONENT = "kube:";
  private static final int ON_BY_DEFAULT_SINCE = 34;

  /** The last version known to accept the gate. An API server does not start with a dropped one. */
  private static final int KNOWN_UNTIL = 38;

  private static final Pattern EMULATED_MINOR = Pattern.compile("1\\.([0-9]{1,6})");

  private FeatureGates() {}

  /** A flag to put beside the user's own, since the API server merges repeats of it. */
  static Optional<String> flag(Tenant tenant, StoreWiring store, List<String> extraArgs) {
    List<String> theirs = Flags.entriesOf(FLAG, extraArgs).map(String::strip).toList();
    if (store.usesKine()
        || tenant.version().minor() > KNOWN_UNTIL
        || emulatedMinor(extraArgs).orElse(tenant.version().minor()) < ON_BY_DEFAULT_SINCE
        || theirs.stream().anyMatch(FeatureGates::isOurGate)) {
      return Optional.empty();
    }
    // The API server refuses a mix of gates with and without the component prefix.
    String prefix = theirs.stream().anyMatch(gate -> gate.startsWith(COMPONENT)) ? COMPONENT : "";
    return Optional.of(FLAG + "=" + prefix + GATE + "=false");
  }

  private static boolean isOurGate(String setting) {
    return setting.split("=", 2)[0].replace(COMPONENT, "").strip().equals(GATE);
  }

  private static Optional<Integer> emulatedMinor(List<String> extraArgs) {
    return Flags.valuesOf("--emulated-version", extraArgs).stream()
        .flatMap(version -> EMULATED_MINOR.matcher(version).results())
        .map(match -> Integer.parseInt(match.group(1)))
        .findFirst();
  }
}
