package io.kamaji.model.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchCondition;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperations;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfigurationBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.GuestPlan.Item;
import io.kamaji.value.HostPort;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** The webhook inside a tenant that sends its blocked writes to the operator, which denies them. */
public final class WriteLimits {
  public static final String PATH = "/write-permission";
  public static final String DENIAL =
      "the current Control Plane has limited write permissions, current changes are blocked: "
          + "removing the webhook may lead to an inconsistent state upon its completion";

  private static final String NAME = ".write-permissions.kamaji.clastix.io";
  private static final String HANDLER = "write-permissions";
  static final int MATCH_CONDITIONS_SINCE = 28;
  static final String LEASES = "kube-node-lease";

  /** Exempts access and token reviews, which store nothing. Kubelets need them to serve logs. */
  static final MatchCondition STORED =
      new MatchCondition(
          "!(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io'])",
          "is-stored");

  /** An API server exits if it cannot write its own objects, such as a new version's roles. */
  static final MatchCondition NOT_API_SERVER =
      new MatchCondition(
          "request.userInfo.username != 'system:apiserver'", "not-by-the-api-server");

  /** A kubelet that cannot renew its certificate is locked out when the certificate expires. */
  private static final MatchCondition NOT_A_KUBELETS_RENEWAL =
      new MatchCondition(
          "!(request.resource.group == 'certificates.k8s.io'"
              + " && request.userInfo.groups.exists(g, g == 'system:nodes'))",
          "not-a-kubelets-renewal");

  /**
   * Exempts a key rotation, in which the operator updates users' Secrets and Nodes, and the
   * controller manager publishes new tokens and CAs.
   */
  static final MatchCondition NOT_A_KEY_ROTATION =
      new MatchCondition(
          """
          !(request.operation == 'UPDATE' && request.resource.group == '' && (
            request.userInfo.username == 'kubernetes-super-admin'
              && request.resource.resource in ['secrets', 'nodes']
              && has(request.options.fieldManager) && request.options.fieldManager == 'kamaji'
            || request.userInfo.username == 'system:kube-controller-manager'
              && has(object.type) && object.type == 'kubernetes.io/service-account-token'
            || request.userInfo.username == 'system:serviceaccount:kube-system:root-ca-cert-publisher'))\
          """,
          "not-a-change-of-keys");

  /**
   * Where tenants call the operator.
   *
   * @param authority the CA of its certificate; empty if that is signed by a well-known one
   */
  public record Callback(HostPort address, String authority) {}

  private WriteLimits() {}

  /** One object holds the limits of {@code spec.writePermissions} and those of the quota. */
  public static GuestPlan plan(Tenant tenant, Callback callback, boolean overQuota) {
    List<ValidatingWebhook> hooks = new ArrayList<>(permissionHooks(tenant, callback));
    if (overQuota) {
      hooks.addAll(QuotaLimits.hooks(tenant, callback));
    }
    List<Item> limits = List.of(configuration("kamaji-write-permissions", hooks));
    // These carry no label, so they are deleted even if Kamaji created them. Kamaji may also have
    // left the webhook that freezes a tenant for a migration.
    List<Item> absent = new ArrayList<>(hooks.isEmpty() ? limits : List.of());
    if (tenant.adoption().time().isPresent()) {
      absent.add(configuration("kamaji-freeze", List.of()));
    }
    return new GuestPlan(hooks.isEmpty() ? List.of() : limits, absent);
  }

  private static List<ValidatingWebhook> permissionHooks(Tenant tenant, Callback callback) {
    List<String> blocked = tenant.spec().blockedOperations();
    List<MatchCondition> conditions =
        tenant.version().minor() >= MATCH_CONDITIONS_SINCE
            ? List.of(
                STORED,
                notARepair(tenant),
                NOT_A_KEY_ROTATION,
                NOT_API_SERVER,
                NOT_A_KUBELETS_RENEWAL)
            : List.of();
    List<ValidatingWebhook> hooks = new ArrayList<>();
    // Lease updates stay allowed, because a node that cannot renew its lease counts as dead.
    List<String> ofLeases =
        blocked.stream().filter(operation -> !operation.equals("UPDATE")).toList();
    if (!ofLeases.isEmpty()) {
      LabelSelector leases = namespaces("In", LEASES);
      hooks.add(hook("leases" + NAME, callback, PATH, ofLeases, "Namespaced", leases, conditions));
    }
    if (!blocked.isEmpty()) {
      LabelSelector others = namespaces("NotIn", GuestObjects.KUBE_SYSTEM, LEASES);
      hooks.add(hook("catchall" + NAME, callback, PATH, blocked, "*", others, conditions));
    }
    return hooks;
  }

  static ValidatingWebhook hook(
      String name,
      Callback callback,
      String path,
      List<String> operations,
      String scope,
      LabelSelector namespaces,
      List<MatchCondition> conditions) {
    List<String> all = List.of("*");
    String bundle = Base64.getEncoder().encodeToString(callback.authority().getBytes(UTF_8));
    String url = callback.address().url() + path;
    return new ValidatingWebhookBuilder()
        .withName(name)
        .withAdmissionReviewVersions("v1")
        .withFailurePolicy("Fail")
        .withMatchPolicy("Equivalent")
        .withSideEffects("NoneOnDryRun")
        .withClientConfig(new WebhookClientConfig(bundle.isEmpty() ? null : bundle, null, url))
        .withRules(new RuleWithOperations(all, all, operations, all, scope))
        .withNamespaceSelector(namespaces)
        .withMatchConditions(conditions)
        .build();
  }

  /** Exempts the operator's own writes to the objects that it maintains. */
  static MatchCondition notARepair(Tenant tenant) {
    boolean asAdmin =
        Annotations.on(tenant.resource(), Annotations.KUBECONFIG_SECRET_KEY)
            .filter(key -> key.strip().startsWith("admin."))
            .isPresent();
    return new MatchCondition(
        "!(request.userInfo.username in ['kubernetes-super-admin'%s] && [object, oldObject].exists(o, o != null && has(o.metadata.labels) && '%s' in o.metadata.labels))"
            .formatted(asAdmin ? ", 'kubernetes-admin'" : "", Labels.PROJECT),
        "not-a-repair");
  }

  private static Item configuration(String name, List<ValidatingWebhook> hooks) {
    return Item.of(
        HANDLER,
        new ValidatingWebhookConfigurationBuilder()
            .withMetadata(GuestObjects.clusterWide(name))
            .withWebhooks(hooks)
            .build());
  }

  static LabelSelector namespaces(String operator, String... names) {
    return Selectors.having("kubernetes.io/metadata.name", operator, names);
  }
}
