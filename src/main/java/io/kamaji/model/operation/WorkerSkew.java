package io.kamaji.model.operation;

import io.kamaji.api.Annotations;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.value.Worker;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Kubernetes's version skew policy, which says how far a kubelet may lag the API server. */
public final class WorkerSkew {

  private static final int MOST_NAMED = 10;
  private static final Pattern MINOR = Pattern.compile("v?1\\.([0-9]{1,4})\\b.*");

  private WorkerSkew() {}

  /** Why the tenant must not go to this version yet, if it must not. */
  public static Optional<Verdict> objection(KubernetesVersion wanted, List<Worker> workers) {
    int oldest = wanted.minor() - (wanted.minor() >= 28 ? 3 : 2);
    List<String> behind =
        workers.stream()
            .filter(worker -> minorOf(worker).filter(minor -> minor < oldest).isPresent())
            .map(worker -> worker.name() + " (" + worker.version() + ")")
            .sorted()
            .toList();
    if (behind.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Verdict.no(
            "WorkersTooOld",
            "The upgrade to %s is held until every kubelet is 1.%d or newer. Annotate the tenant %s=true to go on anyway, or upgrade or delete: %s%s."
                .formatted(
                    wanted.tag(),
                    oldest,
                    Annotations.SKIP_SKEW_CHECK,
                    behind.stream().limit(MOST_NAMED).collect(Collectors.joining(", ")),
                    behind.size() > MOST_NAMED
                        ? " and " + (behind.size() - MOST_NAMED) + " more"
                        : "")));
  }

  public static Optional<Worker> oldest(List<Worker> workers) {
    return workers.stream()
        .filter(worker -> minorOf(worker).isPresent())
        .min(Comparator.comparing(worker -> minorOf(worker).orElseThrow()));
  }

  /** Such as "v1.30". The rest is dropped, because a worker can put any text in its version. */
  public static Optional<String> oldestMinor(List<Worker> workers) {
    return oldest(workers).flatMap(WorkerSkew::minorOf).map(minor -> "v1." + minor);
  }

  private static Optional<Integer> minorOf(Worker worker) {
    Matcher match = MINOR.matcher(worker.version());
    return match.matches() ? Optional.of(Integer.parseInt(match.group(1))) : Optional.empty();
  }
}
