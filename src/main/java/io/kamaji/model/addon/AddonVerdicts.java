package io.kamaji.model.addon;

import io.kamaji.api.tenant.Addons;
import io.kamaji.model.condition.Verdict;
import java.util.List;
import java.util.Set;

/** The condition AddonsReady. */
public final class AddonVerdicts {
  public static final String APPLYING = "Applying";
  public static final String NO_NODES = "NoNodes";

  static final String INVALID = "InvalidManifest";

  private static final String SOURCE_MISSING = "SourceMissing";
  private static final String REFUSED = "Refused";
  private static final int MOST_NAMED = 5;

  private AddonVerdicts() {}

  /** Whether waiting alone is unlikely to cure it. */
  public static boolean isFault(Verdict verdict) {
    return Set.of(INVALID, SOURCE_MISSING, REFUSED).contains(verdict.reason());
  }

  public static Verdict applying(String why) {
    return Verdict.no(APPLYING, why);
  }

  public static Verdict missing(Addons.Manifest entry, String source) {
    return Verdict.no(
        SOURCE_MISSING,
        "Add-on %s waits for %s. Meanwhile no add-on is changed.".formatted(entry.name(), source));
  }

  public static Verdict withdrawn() {
    return Verdict.no(
        SOURCE_MISSING,
        "The namespaceSelector of the tenant's class no longer matches its namespace, so no add-on"
            + " is changed.");
  }

  public static Verdict refused(String cause) {
    return Verdict.no(REFUSED, "Inside the tenant, the operator " + cause);
  }

  /** For add-ons whose objects have all been applied. */
  public static Verdict health(List<String> unhealthy, boolean hasNodes) {
    if (unhealthy.isEmpty()) {
      return Verdict.yes(
          "Healthy", "Every object is applied, and those that are kept in step are available.");
    }
    String names = String.join(", ", unhealthy.subList(0, Math.min(unhealthy.size(), MOST_NAMED)));
    return hasNodes
        ? Verdict.no(
            "Unhealthy", "Every object is applied, but these are not available: " + names + ".")
        : Verdict.unknown(NO_NODES, "Every object is applied. These need a Node: " + names + ".");
  }
}
