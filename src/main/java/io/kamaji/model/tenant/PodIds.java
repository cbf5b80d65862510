package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.Namespace;
import io.kamaji.api.Annotations;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The user and group that a tenant's containers run as, unless its spec names others.
 *
 * @param assigned whether OpenShift assigned these, and so would refuse others, including root
 */
public record PodIds(long user, long group, boolean assigned) {
  public static final PodIds USUAL = new PodIds(65532, 65532, false);

  private static final String USERS = "openshift.io/sa.scc.uid-range";
  private static final String GROUPS = "openshift.io/sa.scc.supplemental-groups";

  /** OpenShift's START/SIZE or START-END; for groups, a list of those. A start of 0 is ignored. */
  private static final Pattern BLOCK = Pattern.compile("([1-9][0-9]{0,9})[/-].*");

  /**
   * The first IDs of the namespace's ranges on OpenShift. The operator must set them itself: in a
   * namespace such as {@code default} OpenShift does not, and the images would run as root.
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
