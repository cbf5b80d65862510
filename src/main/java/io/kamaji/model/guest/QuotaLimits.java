package io.kamaji.model.guest;

import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchCondition;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhook;
import io.kamaji.model.tenant.Tenant;
import java.util.List;

/** The webhooks that keep a tenant past its quota from growing. Deletions never reach them. */
public final class QuotaLimits {
  public static final String PATH = "/storage-quota";
  public static final String DENIAL =
      "this cluster stores more than its quota allows: delete objects until it is back under, or"
          + " ask its operator for more";

  private static final String NAME = ".quota.kamaji.clastix.io";
  private static final String USER = "request.userInfo.username";
  private static final String IS_UPDATE = "request.operation == 'UPDATE'";

  private static final String BY_CONTROLLER =
      USER
          + " in ['system:kube-controller-manager', 'system:kube-scheduler'] || "
          + USER
          + ".startsWith('system:serviceaccount:kube-system:')";

  /** Exempts what nodes need: to register, to renew a certificate, and to run DaemonSets' pods. */
  private static final MatchCondition NOT_FOR_NODES =
      unless(
          "for-nodes",
          "request.userInfo.groups.exists(g, g == 'system:nodes' ||"
              + " g.startsWith('system:bootstrappers')) || "
              + USER
              + " == 'system:serviceaccount:kube-system:daemon-set-controller'");

  /** Exempts leader election, cordoning, and the removal of finalizers. */
  private static final MatchCondition NOT_UPKEEP =
      unless(
          "upkeep",
          IS_UPDATE
              + " && (request.resource.resource in ['leases', 'nodes'] && request.resource.group in"
              + " ['', 'coordination.k8s.io'] || has(oldObject.metadata.deletionTimestamp))");

  private QuotaLimits() {}

  static List<ValidatingWebhook> hooks(Tenant tenant, WriteLimits.Callback callback) {
    if (tenant.version().minor() < WriteLimits.MATCH_CONDITIONS_SINCE) {
      // Without match conditions, writers cannot be told apart, so only writes that no node depends
      // on are denied.
      return List.of(
          WriteLimits.hook(
              "catchall" + NAME,
              callback,
              PATH,
              List.of("CREATE"),
              "Namespaced",
              WriteLimits.namespaces("NotIn", GuestObjects.KUBE_SYSTEM, WriteLimits.LEASES),
              List.of()));
    }
    MatchCondition notControllersUpdate =
        unless("a-controllers-update", IS_UPDATE + " && (" + BY_CONTROLLER + ")");
    String isJoinToken = "has(object.type) && object.type == 'bootstrap.kubernetes.io/token'";
    MatchCondition notControllerOrJoin =
        unless("a-controller-or-a-join", BY_CONTROLLER + " || " + isJoinToken);
    return List.of(
        hook(tenant, callback, "catchall", "*", "NotIn", notControllersUpdate),
        hook(tenant, callback, "system", "Namespaced", "In", notControllerOrJoin));
  }

  private static ValidatingWebhook hook(
      Tenant tenant,
      WriteLimits.Callback callback,
      String name,
      String scope,
      String kubeSystem,
      MatchCondition own) {
    return WriteLimits.hook(
        name + NAME,
        callback,
        PATH,
        List.of("CREATE", "UPDATE"),
        scope,
        WriteLimits.namespaces(kubeSystem, GuestObjects.KUBE_SYSTEM),
        List.of(
            WriteLimits.STORED,
            WriteLimits.notARepair(tenant),
            WriteLimits.NOT_A_KEY_ROTATION,
            WriteLimits.NOT_API_SERVER,
            NOT_FOR_NODES,
            NOT_UPKEEP,
            own));
  }

  private static MatchCondition unless(String what, String expression) {
    return new MatchCondition("!(" + expression + ")", "not-" + what);
  }
}
