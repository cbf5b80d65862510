package io.kamaji.model.guest;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.Addons;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.AdoptedField;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.Scraping;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.GuestPlan.Item;
import io.kamaji.value.HostPort;
import io.kamaji.value.PreservedField;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Everything that the operator keeps inside a tenant. */
public final class GuestObjects {
  public static final String KUBE_SYSTEM = "kube-system";

  private GuestObjects() {}

  public static GuestPlan plan(
      Tenant tenant,
      Endpoint endpoint,
      String caBundle,
      List<HostPort> storeEndpoints,
      WriteLimits.Callback callback,
      boolean overQuota) {
    Addons addons = tenant.spec().addons();
    Addons.KubeProxy proxy =
        requireNonNullElse(addons.kubeProxy(), new Addons.KubeProxy(null, null, List.of()));
    Addons.CoreDns dns =
        requireNonNullElse(addons.coreDNS(), new Addons.CoreDns(null, null, null, null, null));
    // The write limits come first, because those that Kamaji wrote would deny the other writes.
    return joined(
        WriteLimits.plan(tenant, callback, overQuota),
        addon(true, JoinObjects.of(tenant, endpoint, caBundle, storeEndpoints)),
        addon(
            addons.kubeProxy() != null,
            KubeProxy.objects(tenant, proxy, endpoint.forAddons(tenant))),
        addon(addons.coreDNS() != null, CoreDns.objects(tenant, dns)),
        KonnectivityAgent.plan(tenant, endpoint.forAddons(tenant)),
        BackgroundFlow.plan(tenant),
        addon(tenant.spec().exposesMetrics(), scrapingRights()));
  }

  private static List<Item> scrapingRights() {
    PolicyRule rule =
        new PolicyRuleBuilder().withNonResourceURLs("/metrics").withVerbs("get").build();
    return List.of(
        Item.of("metrics", Rbac.clusterRole(Scraping.USER, rule)),
        Item.of(
            "metrics",
            Rbac.clusterBinding(Scraping.USER, Scraping.USER, Rbac.user(Scraping.USER))));
  }

  /**
   * Adds annotations to the add-ons' pod templates so that they restart, which is the only way that
   * they pick up a new CA or, at once, a new token.
   */
  public static GuestPlan restartedFor(Map<String, String> annotations, GuestPlan plan) {
    return new GuestPlan(
        plan.present().stream().map(item -> restartedFor(annotations, item)).toList(),
        plan.absent());
  }

  private static Item restartedFor(Map<String, String> annotations, Item item) {
    PodTemplateSpec pods =
        item.object() instanceof Deployment deployment
            ? deployment.getSpec().getTemplate()
            : item.object() instanceof DaemonSet daemons ? daemons.getSpec().getTemplate() : null;
    if (pods == null || annotations.isEmpty()) {
      return item;
    }
    pods.setMetadata(pods.getMetadata().edit().addToAnnotations(annotations).build());
    return new Item(
        item.handler(),
        item.object(),
        item.preservedFields().stream().filter(field -> !(field instanceof AdoptedField)).toList());
  }

  /** The binding that gives the admin kubeconfig its rights. Only the super-admin can write it. */
  public static GuestPlan adminRights() {
    return addon(true, List.of(JoinObjects.adminBinding()));
  }

  /** A ConfigMap that is written after a migration, to prove that the new store accepts writes. */
  public static GuestPlan migrationRecord(MigrationStatus migration) {
    Map<String, String> data = Map.of("startedOnNewStore", migration.since());
    return addon(
        true, List.of(Item.of("migrate", configMap(inKubeSystem("kamaji-migration"), data))));
  }

  static GuestPlan addon(boolean enabled, List<Item> items) {
    items.forEach(GuestObjects::label);
    return enabled ? new GuestPlan(items, List.of()) : new GuestPlan(List.of(), items);
  }

  /** For an adopted tenant, preserves Kamaji's value at this pointer; see {@link AdoptedField}. */
  static List<PreservedField> adopted(Tenant tenant, String pointer, List<String> evidence) {
    return tenant.adoption().keepsKamajisDefaults()
        ? List.of(new AdoptedField(pointer, evidence, true))
        : List.of();
  }

  static ObjectMetaBuilder inKubeSystem(String name) {
    return new ObjectMetaBuilder().withNamespace(KUBE_SYSTEM).withName(name);
  }

  static ObjectMeta clusterWide(String name) {
    return new ObjectMetaBuilder().withName(name).build();
  }

  static ConfigMap configMap(ObjectMetaBuilder metadata, Map<String, String> data) {
    return new ConfigMapBuilder().withMetadata(metadata.build()).withData(data).build();
  }

  static ServiceAccount serviceAccount(String name) {
    return new ServiceAccountBuilder().withMetadata(inKubeSystem(name).build()).build();
  }

  /** Joins the parts and adds the project label, by which the watches inside a tenant select. */
  public static GuestPlan joined(GuestPlan... parts) {
    List<Item> present = Stream.of(parts).flatMap(part -> part.present().stream()).toList();
    present.forEach(GuestObjects::label);
    return new GuestPlan(
        present, Stream.of(parts).flatMap(part -> part.absent().stream()).toList());
  }

  private static void label(Item item) {
    HasMetadata object = item.object();
    object.setMetadata(
        object.getMetadata().edit().addToLabels(Labels.PROJECT, Labels.PROJECT_VALUE).build());
  }
}
