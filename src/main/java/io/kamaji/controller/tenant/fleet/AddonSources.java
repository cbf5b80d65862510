package io.kamaji.controller.tenant.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.Addons;
import io.kamaji.controller.shared.tenant.TenantClasses;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import io.kamaji.model.addon.AddonSource;
import io.kamaji.model.addon.AddonVerdicts;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Reads the ConfigMaps and Secrets of running tenants' add-ons. Each is watched by name, once
 * however many tenants use it, so that no other object of those kinds is held in memory.
 */
@Singleton
final class AddonSources {
  private record Name(Class<? extends HasMetadata> kind, String namespace, String name) {
    static Name of(Tenant tenant, Addons.Manifest entry) {
      String namespace = requireNonNullElse(entry.namespace(), tenant.namespace());
      return entry.secret() != null
          ? new Name(Secret.class, namespace, entry.secret())
          : new Name(ConfigMap.class, namespace, requireNonNull(entry.configMap()));
    }

    String title() {
      return HasMetadata.getKind(kind) + " " + namespace + "/" + name;
    }
  }

  private record Watch(Cache<? extends HasMetadata> cache, Runnable stop, Set<ResourceID> users) {}

  private final Map<Name, Watch> watches = new HashMap<>();
  private final KubernetesClient client;
  private final TenantClasses classes;
  private final TenantWakeups wakeups;

  AddonSources(KubernetesClient client, TenantClasses classes, TenantWakeups wakeups) {
    this.classes = classes;
    this.client = client;
    this.wakeups = wakeups;
  }

  /** Throws {@link Blocked} if one is missing. From now on, a change of any wakes the tenant. */
  List<AddonSource> read(Tenant tenant) {
    List<Addons.Manifest> entries = tenant.spec().addons().manifests();
    if (entries.stream().anyMatch(entry -> entry.namespace() != null)
        && !classes.isStillFor(tenant.resource())) {
      throw new Blocked(AddonVerdicts.withdrawn());
    }
    Map<Name, Watch> followed =
        follow(
            ResourceID.fromResource(tenant.resource()),
            entries.stream().map(entry -> Name.of(tenant, entry)).collect(Collectors.toSet()));
    List<AddonSource> sources = new ArrayList<>();
    for (Addons.Manifest entry : entries) {
      Name name = Name.of(tenant, entry);
      HasMetadata object =
          requireNonNull(followed.get(name))
              .cache()
              .find(name.namespace(), name.name())
              .orElseThrow(() -> new Blocked(AddonVerdicts.missing(entry, name.title())));
      sources.add(AddonSource.of(entry, object));
    }
    return sources;
  }

  void forget(ResourceID tenant) {
    follow(tenant, Set.of());
  }

  private synchronized Map<Name, Watch> follow(ResourceID tenant, Set<Name> names) {
    for (Map.Entry<Name, Watch> entry : Map.copyOf(watches).entrySet()) {
      Set<ResourceID> users = entry.getValue().users();
      if (!names.contains(entry.getKey()) && users.remove(tenant) && users.isEmpty()) {
        watches.remove(entry.getKey());
        entry.getValue().stop().run();
      }
    }
    Map<Name, Watch> followed = new HashMap<>();
    for (Name name : names) {
      Watch watch = watches.computeIfAbsent(name, unused -> watch(name.kind(), name));
      watch.users().add(tenant);
      followed.put(name, watch);
    }
    return followed;
  }

  private <T extends HasMetadata> Watch watch(Class<T> kind, Name name) {
    Set<ResourceID> users = ConcurrentHashMap.newKeySet();
    Cache<T> cache = new Cache<>();
    cache.onChange(change -> users.forEach(wakeups::wake));
    var source =
        client
            .resources(kind)
            .inNamespace(name.namespace())
            .withField("metadata.name", name.name());
    return new Watch(cache, Informers.run(source, cache)::close, users);
  }
}
