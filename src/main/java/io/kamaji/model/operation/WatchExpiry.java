package io.kamaji.model.operation;

import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.pki.Digests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes a tenant's clients list again, after its revision has gone back. An API server accepts a
 * watch from a revision that it has not reached, and then sends nothing. So the tenant's pods stay
 * stopped for a while, and in their place every watch is told that it has expired.
 */
public record WatchExpiry(TenantControlPlane tenant) {

  public static final String REASON = "ExpiringWatches";

  /**
   * client-go waits for up to a minute before it tries a watch again, and a load balancer needs
   * some time to find the pod.
   */
  public static final Duration WINDOW = Duration.ofSeconds(90);

  private static final int MOST_NAMED = 20;

  /**
   * The annotations that ask for it.
   *
   * @param byRestart whether the user will restart the watchers, so that only the Nodes are checked
   */
  public static Map<String, String> request(String id, boolean byRestart) {
    return byRestart
        ? Map.of(StoreAnnotations.REVISION_WENT_BACK, id)
        : Map.of(StoreAnnotations.REVISION_WENT_BACK, id, StoreAnnotations.EXPIRING_WATCHES, id);
  }

  /** Whether the revision last went back in this migration or restore. */
  public boolean isFor(String id) {
    return annotation(StoreAnnotations.REVISION_WENT_BACK).equals(Optional.of(id));
  }

  public boolean isPending() {
    return isAskedByOperator() || usersRequest().isPresent();
  }

  public boolean isAskedByOperator() {
    return annotation(StoreAnnotations.EXPIRING_WATCHES).isPresent();
  }

  /** Differs for each pending request, and is safe in a name whatever a user has put. */
  public String requestMark() {
    return hash(
        annotation(StoreAnnotations.EXPIRING_WATCHES).orElse("")
            + "\n"
            + usersRequest().orElse(""));
  }

  /** The annotations that record that the user's request, if there is one, has been carried out. */
  public Map<String, String> fulfilment(Instant now) {
    return usersRequest()
        .map(
            value ->
                Map.of(
                    StoreAnnotations.EXPIRE_WATCHES_USED,
                    value,
                    StoreAnnotations.REVISION_WENT_BACK,
                    "request at " + Conditions.timestamp(now)))
        .orElse(Map.of());
  }

  /** What each Node is marked with once it has recovered. Empty if the revision never went back. */
  public Optional<String> checkMark() {
    return annotation(StoreAnnotations.REVISION_WENT_BACK).map(WatchExpiry::hash);
  }

  public static Verdict underWay(Instant end) {
    return Verdict.no(
        REASON,
        "The API is down until %s, and tells every watcher to list again."
            .formatted(Conditions.timestamp(end)));
  }

  public Verdict waiting(String what) {
    return Verdict.no(
        REASON,
        "The API stays down until its watchers have been told to list again. Waiting for %s. To skip this, remove the annotation %s, and restart the kubelets and every controller in the tenant."
            .formatted(
                what,
                isAskedByOperator()
                    ? StoreAnnotations.EXPIRING_WATCHES
                    : StoreAnnotations.EXPIRE_WATCHES));
  }

  /** The condition once the API serves again. Its message differs for each request. */
  public Verdict checked(List<String> unseen) {
    if (unseen.isEmpty()) {
      return Verdict.yes(
          "NodesRecovered",
          "Every Node has been seen to follow the tenant since its revision went back (check %s). Restart any other watcher that could not reach the API at that time."
              .formatted(checkMark().orElse("")));
    }
    String more =
        unseen.size() > MOST_NAMED ? " and " + (unseen.size() - MOST_NAMED) + " more" : "";
    return Verdict.no(
        "NodesNotRecovered",
        "The tenant's revision has gone back. If this lasts, restart the kubelets of these Nodes, which may miss every change: %s%s."
            .formatted(String.join(", ", unseen.stream().limit(MOST_NAMED).toList()), more));
  }

  private Optional<String> usersRequest() {
    Optional<String> used = annotation(StoreAnnotations.EXPIRE_WATCHES_USED);
    return annotation(StoreAnnotations.EXPIRE_WATCHES)
        .filter(value -> !used.equals(Optional.of(value)));
  }

  private Optional<String> annotation(String key) {
    return Annotations.on(tenant, key).flatMap(Text::given);
  }

  private static String hash(String text) {
    return Digests.sha256(text).substring(0, 10);
  }
}
