package io.kamaji.model.tenant;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Kubernetes release, perhaps with a distribution's suffix such as {@code +k3s1} or {@code
 * -eks-1-33-4}. Versions are ordered by their numbers alone, and equal only if the suffix is too.
 *
 * @param text as typed, without the {@code v}
 */
public record KubernetesVersion(int major, int minor, int patch, String text)
    implements Comparable<KubernetesVersion> {
  /** The newest minor version that the operator knows. Later ones get its flags and add-ons. */
  public static final int NEWEST_MINOR = 38;

  public static final String UPSTREAM_REGISTRY = "registry.k8s.io";

  private static final int LONGEST_IMAGE_TAG = 128;
  private static final String NUMBERS =
      "(0|[1-9][0-9]{0,5})\\.(0|[1-9][0-9]{0,5})\\.(0|[1-9][0-9]{0,5})";
  private static final Pattern FORM =
      Pattern.compile("v?(" + NUMBERS + "(?:-[0-9A-Za-z.-]+)?(?:\\+[0-9A-Za-z.-]+)?)");
  private static final Pattern IMAGE_TAG = Pattern.compile(":v?(" + NUMBERS + ")[^/]*$");
  private static final Pattern UPSTREAM_RELEASE =
      Pattern.compile("^" + NUMBERS + "(?:-(?:alpha|beta|rc)\\.[0-9]+)?");

  /** These distributions publish no images of single components under their versions. */
  private static final Pattern WITHOUT_IMAGES = Pattern.compile("\\+(?:k3s|rke2|k0s)");

  public static Optional<KubernetesVersion> parse(String text) {
    Matcher match = FORM.matcher(text.strip());
    boolean valid = match.matches() && of(match).tag().length() <= LONGEST_IMAGE_TAG;
    return valid ? Optional.of(of(match)) : Optional.empty();
  }

  /** The release in an image's tag, whatever suffix follows it. */
  public static Optional<KubernetesVersion> ofImage(String image) {
    Matcher match = IMAGE_TAG.matcher(image);
    return match.find() ? Optional.of(of(match)) : Optional.empty();
  }

  private static KubernetesVersion of(Matcher match) {
    return new KubernetesVersion(
        Integer.parseInt(match.group(2)),
        Integer.parseInt(match.group(3)),
        Integer.parseInt(match.group(4)),
        match.group(1));
  }

  /** The whole version, with its {@code v}. */
  public String tag() {
    return "v" + text;
  }

  /**
   * The tag of this version's images in a registry. The upstream registry has no distribution's
   * builds, so the suffix is dropped there. Elsewhere {@code +}, which a tag cannot contain,
   * becomes {@code _}, as in kubeadm.
   */
  public String imageTagIn(String registry) {
    return registry.equals(UPSTREAM_REGISTRY) || WITHOUT_IMAGES.matcher(text).find()
        ? "v" + UPSTREAM_RELEASE.matcher(text).results().findFirst().orElseThrow().group()
        : tag().replace('+', '_');
  }

  public boolean hasSuffix() {
    return !text.equals(major + "." + minor + "." + patch);
  }

  public boolean hasNumbersOf(KubernetesVersion other) {
    return compareTo(other) == 0;
  }

  @Override
  public int compareTo(KubernetesVersion other) {
    return Comparator.comparingInt(KubernetesVersion::major)
        .thenComparingInt(KubernetesVersion::minor)
        .thenComparingInt(KubernetesVersion::patch)
        .compare(this, other);
  }
}
