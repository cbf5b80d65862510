package io.kamaji.model.workload;

import static java.util.Map.entry;

import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Tenant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The image of konnectivity's server or agent. */
public final class KonnectivityImage {
  /**
   * Published tags, by the first Kubernetes minor version that gets each. Konnectivity's minor
   * releases follow those of Kubernetes, but often months later, so a tag cannot be derived. A
   * changed row restarts every tenant of that version.
   */
  private static final NavigableMap<Integer, String> TAGS =
      new TreeMap<>(
          Map.ofEntries(
              entry(0, "v0.28.0"),
              entry(29, "v0.29.0"),
              entry(30, "v0.30.0"),
              entry(31, "v0.31.0"),
              entry(32, "v0.32.0"),
              entry(33, "v0.33.0"),
              entry(34, "v0.34.0"),
              entry(35, "v0.35.0"),
              entry(36, "v0.36.0"),
              entry(38, "v0.37.1")));

  private static final Pattern RELEASE = Pattern.compile("v0\\.([0-9]{1,3})\\.");

  private KonnectivityImage() {}

  public static String of(Tenant tenant, String name, @Nullable String tag) {
    return image(name, tag, defaultTag(tenant));
  }

  /** The image that Kamaji would run for the same spec. */
  public static String ofKamaji(Tenant tenant, String name, @Nullable String tag) {
    return image(name, tag, "v0." + tenant.version().minor() + ".0");
  }

  /** The minor number of the release that this tag names, if it names one. */
  static Optional<Integer> minor(Tenant tenant, @Nullable String tag) {
    Matcher release = RELEASE.matcher(Text.given(tag).orElse(defaultTag(tenant)));
    return release.lookingAt() ? Optional.of(Integer.valueOf(release.group(1))) : Optional.empty();
  }

  private static String defaultTag(Tenant tenant) {
    return TAGS.floorEntry(tenant.version().minor()).getValue();
  }

  private static String image(String name, @Nullable String tag, String defaultTag) {
    return name.strip() + ":" + Text.given(tag).orElse(defaultTag);
  }
}
