package io.kamaji.guest;

import static io.kamaji.guest.GuestOperations.await;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.kamaji.api.Labels;
import io.kamaji.json.Json;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.addon.AddonObject;
import io.kamaji.value.addon.AddonRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;

/**
 * Applies a tenant's add-ons, and then deletes what has left them. What was applied is listed in a
 * ConfigMap inside the tenant, so that the list is backed up and moved with the objects.
 */
final class AddonInstallation {
  /** Deleting one of these would destroy users' data, so they are left in place. */
  private static final Set<String> NEVER_PRUNED =
      Set.of(
          "/Namespace",
          "/PersistentVolumeClaim",
          "/PersistentVolume",
          "apiextensions.k8s.io/CustomResourceDefinition");

  private static final String INVENTORY = "kamaji-addons";
  private static final String ENTRY = "objects";

  private record Located(AddonRef ref, GuestObject object) {}

  private final GuestClient client;
  private final Map<String, JsonNode> discovery = new HashMap<>();
  private final Map<String, AddonRef> inventory = new TreeMap<>();
  private final Set<String> wanted = new HashSet<>();
  private final List<GuestObject> kept = new ArrayList<>();
  private final List<GuestException> refusals = new ArrayList<>();
  private String stored = "";

  AddonInstallation(GuestClient client) {
    this.client = client;
  }

  /** One refused object does not keep the others from being applied, but nothing is pruned. */
  InstalledAddons run(List<AddonObject> objects) {
    readInventory();
    apply(objects.stream().filter(object -> object.ref().isCrd()).toList());
    apply(objects.stream().filter(object -> !object.ref().isCrd()).toList());
    if (refusals.isEmpty()) {
      List.copyOf(inventory.values()).stream()
          .filter(ref -> !wanted.contains(ref.identity()))
          .forEach(ref -> tolerating(() -> prune(ref)));
      writeInventory();
    }
    if (!refusals.isEmpty()) {
      throw refusals.get(0);
    }
    return new InstalledAddons(kept);
  }

  private void apply(List<AddonObject> objects) {
    List<Located> batch = new ArrayList<>();
    objects.forEach(object -> tolerating(() -> batch.add(locateWanted(object))));
    // Listed before they exist, so that a crash leaves nothing that could not be pruned.
    batch.stream()
        .map(Located::ref)
        .filter(ref -> !ref.once())
        .forEach(ref -> inventory.put(ref.identity(), ref));
    writeInventory();
    for (Located next : batch) {
      tolerating(
          () -> {
            if (next.ref().once()) {
              createOnce(next);
            } else {
              await(new ObjectRepair(client, next.object()).run());
              kept.add(next.object());
            }
          });
    }
    writeInventory();
  }

  private void createOnce(Located next) {
    AddonRef listed = inventory.get(next.ref().identity());
    if ((listed == null || !listed.once()) && await(client.get(next.object())).isEmpty()) {
      await(new ObjectRepair(client, next.object()).run());
    }
    inventory.put(next.ref().identity(), next.ref());
  }

  /**
   * The tenant's users can edit the list, so the object itself must show that it is an add-on's.
   */
  private void prune(AddonRef ref) {
    if (!ref.once() && !NEVER_PRUNED.contains(ref.groupKind())) {
      locate(new AddonObject(ref, "{}", false))
          .map(Located::object)
          .filter(
              object ->
                  await(client.get(object))
                      .filter(live -> live.at("/metadata/labels").has(Labels.ADDON))
                      .isPresent())
          .ifPresent(
              object ->
                  await(
                      client.deleteIfPresent(
                          object.path() + "?propagationPolicy=Background",
                          "delete " + object.title())));
    }
    inventory.remove(ref.identity());
  }

  private Located locateWanted(AddonObject object) {
    AddonRef ref = object.ref();
    Located found =
        locate(object)
            .orElseThrow(
                () ->
                    new GuestException(
                        "cannot write %s %s: the cluster does not serve that kind in %s"
                            .formatted(ref.kind(), ref.name(), ref.apiVersion()),
                        GuestException.NOT_SERVED));
    if (!wanted.add(found.ref().identity())) {
      throw new GuestException(
          "cannot write " + found.object().title() + ": two manifests have it",
          GuestException.OUR_REFUSAL);
    }
    return found;
  }

  private Optional<Located> locate(AddonObject object) {
    AddonRef given = object.ref();
    String group = GuestObject.groupPath(given.apiVersion());
    return discovery
        .computeIfAbsent(
            group,
            path ->
                await(
                    GuestClient.orIfGone(
                        client.read(path, "list the kinds of " + given.apiVersion()),
                        Json.object())))
        .path("resources")
        .valueStream()
        .filter(
            resource ->
                resource.path("kind").asText().equals(given.kind())
                    && resource.path("name").asText().matches("[-a-z0-9]+"))
        .findFirst()
        .map(
            resource -> {
              String namespace = given.namespace().isEmpty() ? "default" : given.namespace();
              AddonRef ref = given.in(resource.path("namespaced").asBoolean() ? namespace : "");
              return new Located(
                  ref, GuestObject.ofAddon(ref, resource.path("name").asText(), object));
            });
  }

  private void readInventory() {
    stored =
        await(client.get(inventoryObject("")))
            .map(live -> live.path("data").path(ENTRY).asText())
            .orElse("");
    try {
      Json.parse(stored)
          .valueStream()
          .filter(JsonNode::isObject)
          .map(entry -> Json.read(entry, AddonRef.class))
          .filter(ref -> ref.faultyField().isEmpty())
          .forEach(ref -> inventory.put(ref.identity(), ref));
    } catch (IllegalArgumentException damaged) {
      // The list is then written anew, and what it named is left in place.
    }
  }

  private void writeInventory() {
    String text = inventory.isEmpty() ? "" : Json.write(inventory.values());
    if (!text.equals(stored)) {
      await(new ObjectRepair(client, inventoryObject(text)).run());
      stored = text;
    }
  }

  private static GuestObject inventoryObject(String text) {
    ConfigMap list =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace("kube-system")
            .withName(INVENTORY)
            .addToLabels(Labels.PROJECT, Labels.PROJECT_VALUE)
            .endMetadata()
            .addToData(ENTRY, text)
            .build();
    List<GuestPlan.Item> item = List.of(GuestPlan.Item.of("addons", list));
    return GuestObject.of(
            text.isEmpty() ? new GuestPlan(List.of(), item) : new GuestPlan(item, List.of()))
        .get(0);
  }

  private void tolerating(Runnable work) {
    try {
      work.run();
    } catch (CompletionException | GuestException e) {
      if (!(requireNonNullElse(e.getCause(), e) instanceof GuestException refusal
          && refusal.answered())) {
        throw e;
      }
      refusals.add(refusal);
    }
  }
}
