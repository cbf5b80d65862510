package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.Namespace;
import io.kamaji.api.Annotations;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The user and group of a tenant's containers, where its spec names none.
 *
 * @param assigned whether the cluster would refuse others, root among them
 */
public record PodIds(long user, long group, boolean assigned) {
  public static final PodIds USUAL = new PodIds(65532, 65532, false);

  private static final String USERS = "openshift.io/sa.scc.uid-range";
  private static final String GROUPS = "openshift.io/sa.scc.supplemental-groups";

  /** START/SIZE or START-END; for groups, a list of those. Root is never taken from it. */
  private static final Pattern BLOCK = Pattern.compile("([1-9][0-9]{0,9})[/-].*");

  /**
   * The first ids of the namespace's ranges on OpenShift. They are written out, since nothing fills
   * them in for a pod in a namespace such as {@code default}, and the images would run as root.
   */
  public static PodIds assignedTo(Namespace namespace) {
    return first(namespace, USERS)
        .map(user -> new PodIds(user, first(namespace, GROUPS).orElse(user), true))
        .orElse(USUAL);
  }

  private static Optional<Long> first(Namespace namespace, String annotation) {
    return Annotations.on(namespace, annotation)
        .map(BLOCK::matcher)
        .filter(Matcher::matches)
        .map(block -> Long.valueOf(block.group(1)))
        .filter(id -> id <= Integer.MAX_VALUE);
  }
}
