package io.kamaji.kube;

import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks kubeconfig files before the client reads them. The client silently skips a missing file,
 * and quotes a damaged one in its error, keys included.
 */
public final class KubeconfigFiles {
  private KubeconfigFiles() {}

  /** What is wrong with the files in this value of {@code KUBECONFIG}, if anything. */
  public static Optional<String> fault(@Nullable String variable) {
    if (variable == null || variable.isBlank()) {
      return Optional.empty();
    }
    List<File> present =
        Arrays.stream(variable.strip().split(File.pathSeparator, -1))
            .map(File::new)
            .filter(File::isFile)
            .toList();
    if (present.isEmpty()) {
      return Optional.of("KUBECONFIG names " + variable + ", which does not exist");
    }
    for (File file : present) {
      try {
        KubeConfigUtils.parseConfig(file);
      } catch (RuntimeException e) {
        return Optional.of("KUBECONFIG names " + file + ", which cannot be read as a kubeconfig");
      }
    }
    return Optional.empty();
  }
}
