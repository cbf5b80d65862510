package io.kamaji.kube.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.kamaji.api.Labels;
import io.kamaji.json.Json;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Cache;
import io.kamaji.value.PreservedField;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Applies an object server-side, and only if the live one differs from it. */
@Singleton
public record Applier(KubernetesClient client) {
  /** Returns the live object. */
  public <T extends HasMetadata> T apply(T wanted, Cache<T> cache, List<PreservedField> preserved) {
    ObjectMeta metadata = wanted.getMetadata();
    Optional<T> cached = cache.find(metadata.getNamespace(), metadata.getName());
    if (cached.isPresent() && isUpToDate(cached.get(), wanted, preserved)) {
      return cached.get();
    }
    // Read live, since the cache holds only labelled objects and drops their managedFields.
    T live = client.resource(wanted).get();
    if (live == null) {
      return cache.remember(send(wanted, Desired.stamp(wanted)));
    }
    if (isUpToDate(live, wanted, preserved)) {
      return live;
    }
    JsonNode body = body(Json.tree(live), wanted, preserved);
    takeOver(live);
    try {
      return cache.remember(send(wanted, body));
    } catch (KubernetesClientException e) {
      if (!ApiErrors.isInvalid(e) || !body.has("spec")) {
        throw e;
      }
      // If someone edited the key of a list entry, such as a port's number, the apply adds our
      // entry beside theirs, which can be invalid. A merge patch replaces the list.
      takeOver(merge(wanted, Json.object().set("spec", body.get("spec"))));
      return cache.remember(send(wanted, body));
    }
  }

  /** Changes a part of an object that cannot be applied as a whole. Returns the live object. */
  public <T extends HasMetadata> T amend(T live, JsonNode patch, Cache<T> cache) {
    // Take the fields over first: after any write of ours, the object can no longer be recognised
    // as restored.
    Optional.ofNullable(client.resource(live).get()).ifPresent(this::takeOver);
    return cache.remember(merge(live, patch));
  }

  /** Deletes the object of this name, if the owner has one. */
  public void remove(HasMetadata owner, String name, Cache<? extends HasMetadata> cache) {
    cache
        .find(owner.getMetadata().getNamespace(), name)
        .filter(found -> found.hasOwnerReferenceFor(owner) && !found.isMarkedForDeletion())
        .filter(found -> found.getMetadata().getLabels().containsKey(Labels.PROJECT))
        .ifPresent(found -> client.resource(found).delete());
  }

  private static boolean isUpToDate(
      HasMetadata live, HasMetadata wanted, List<PreservedField> preserved) {
    requireOurs(live, wanted.getMetadata());
    JsonNode tree = Json.tree(live);
    return Desired.isMetBy(body(tree, wanted, preserved), tree);
  }

  private static JsonNode body(JsonNode live, HasMetadata wanted, List<PreservedField> preserved) {
    ObjectNode body = Desired.stamp(wanted);
    preserved.forEach(field -> field.carry(live, body));
    return body;
  }

  private void takeOver(HasMetadata live) {
    FieldManagers.takeover(Json.tree(live)).ifPresent(patch -> merge(live, patch));
  }

  private <T extends HasMetadata> T merge(T object, JsonNode patch) {
    return client.resource(object).patch(ResourceWriter.MERGE, patch.toString());
  }

  private <T extends HasMetadata> T send(T wanted, JsonNode stamped) {
    PatchContext apply =
        new PatchContext.Builder()
            .withPatchType(PatchType.SERVER_SIDE_APPLY)
            .withFieldManager(Desired.FIELD_MANAGER)
            .withForce(true)
            .build();
    return client.resource(wanted).patch(apply, stamped.toString());
  }

  private static void requireOurs(HasMetadata live, ObjectMeta wanted) {
    Ownership.requireAvailable(live, wanted);
    if (!Ownership.isControlledAsWanted(live, wanted) && !Ownership.hasOurLabel(live, wanted)) {
      throw new NameTakenException(
          live,
          "exists and is not this tenant's. Delete it, or hand it over with the labels %s=%s and %s=%s."
              .formatted(
                  Labels.PROJECT,
                  Labels.PROJECT_VALUE,
                  Labels.NAME,
                  wanted.getLabels().get(Labels.NAME)));
    }
  }
}
