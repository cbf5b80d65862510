package io.kamaji.model.validation;

import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.StorageLayout;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.pki.Digests;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Refuses a spec under which the API server would no longer see objects that it has stored. */
public final class LayoutRules {
  private static final String FLAGS = "spec.controlPlane.deployment.extraArgs.apiServer";

  /** Resources that may be hidden, because a cluster soon writes them again by itself. */
  private static final Set<String> SHORT_LIVED =
      Set.of("/events", "events.k8s.io/events", "coordination.k8s.io/leases");

  private LayoutRules() {}

  public static boolean isShortLived(String resource) {
    return SHORT_LIVED.contains(resource);
  }

  /**
   * Throws {@link InvalidField}, unless the tenant's annotation consents to exactly this change.
   */
  public static void check(
      StorageLayout before, Tenant tenant, DataStoreSpec.Kind driver, List<DataStore> stores) {
    StorageLayout wanted = StorageLayout.of(tenant.spec(), driver, stores);
    List<String> losses = new ArrayList<>();
    Set<String> resources = new TreeSet<>(before.overrides().keySet());
    resources.addAll(wanted.overrides().keySet());
    resources.removeAll(SHORT_LIVED);
    for (String resource : resources) {
      Set<String> from = before.overrides().getOrDefault(resource, Set.of());
      Set<String> to = wanted.overrides().getOrDefault(resource, Set.of());
      Optional<String> named = storeNamedFor(resource, tenant);
      if (!from.equals(to)
          && Collections.disjoint(from, to)
          && named.filter(store -> hasNewEndpoints(store, from, tenant, stores)).isEmpty()) {
        String field =
            "spec.dataStoreOverrides" + (named.isPresent() ? "" : " or " + StorageLayout.OVERRIDES);
        String unnamed =
            to.isEmpty() ? "the tenant's own store" : String.join(";", new TreeSet<>(to));
        losses.add(
            "%s: the API server would look for %s in %s, and miss those that are stored"
                .formatted(
                    field, resource, named.map(store -> "DataStore " + store).orElse(unnamed)));
      }
    }
    if (!before.prefix().equals(wanted.prefix())) {
      losses.add(
          "%s: with another %s, the API server would miss every object under %s"
              .formatted(FLAGS, StorageLayout.PREFIX, before.prefix()));
    }
    if (before.ownEncryption() && !wanted.ownEncryption()) {
      losses.add(
          "%s: without %s, the API server could not read what it has encrypted"
              .formatted(FLAGS, EncryptionSecret.FLAG));
    }
    String objection = String.join("; ", losses);
    String consent = "change-" + Digests.sha256(objection).substring(0, 8);
    if (!losses.isEmpty()
        && !Annotations.on(tenant.resource(), Annotations.ACCEPT_HIDDEN_OBJECTS)
            .equals(Optional.of(consent))) {
      throw new InvalidField(
          "%s. Undo the change; or, if you have moved those objects or can do without them, set the annotation %s=%s"
              .formatted(objection, Annotations.ACCEPT_HIDDEN_OBJECTS, consent));
    }
  }

  private static Optional<String> storeNamedFor(String resource, Tenant tenant) {
    return tenant.spec().dataStoreOverrides().stream()
        .filter(override -> resource.equals(override.resource()))
        .flatMap(override -> Text.given(override.dataStore()).stream())
        .findFirst();
  }

  /**
   * Whether only the store's endpoints have changed: the tenant already has a claim in it, and the
   * old URLs belong to no DataStore.
   */
  private static boolean hasNewEndpoints(
      String store, Set<String> oldUrls, Tenant tenant, List<DataStore> stores) {
    return !oldUrls.isEmpty()
        && tenant.storageState().otherClaimedStores().contains(store)
        && stores.stream()
            .allMatch(other -> Collections.disjoint(StorageLayout.urlsOf(other), oldUrls));
  }
}
