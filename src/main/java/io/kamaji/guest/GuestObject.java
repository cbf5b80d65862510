package io.kamaji.guest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.kamaji.api.Labels;
import io.kamaji.json.Json;
import io.kamaji.kube.write.Desired;
import io.kamaji.pki.Digests;
import io.kamaji.pki.Memo;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.GuestPlan.ReadyPods;
import io.kamaji.value.PreservedField;
import io.kamaji.value.addon.AddonObject;
import io.kamaji.value.addon.AddonRef;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One object of a plan, held as text because a fleet's plans stay in memory.
 *
 * @param kindPath the path of its kind in all namespaces
 * @param body what to apply; empty for an object that must not exist
 * @param labelled whether the live one needs our label to count as ours
 */
record GuestObject(
    String kindPath,
    String path,
    String kind,
    String namespace,
    String name,
    String handler,
    String body,
    boolean labelled,
    boolean countsPods,
    List<PreservedField> preservedFields,
    Origin origin) {
  enum Origin {
    OPERATOR,
    ADDON,
    /** An add-on's object that is a Secret or comes from one. */
    CONFIDENTIAL_ADDON
  }

  private static final Interner<String> BODIES = Interners.newWeakInterner();

  /** Interns the objects, since most are the same in every tenant. */
  private static final Memo<GuestObject, GuestObject> SHARED = new Memo<>(object -> object);

  /** Removals come first, since a leftover webhook would deny the rest. */
  static List<GuestObject> of(GuestPlan plan) {
    return Stream.concat(
            plan.absent().stream().map(item -> of(item, "")),
            plan.present().stream().map(item -> of(item, Desired.stamp(item.object()).toString())))
        .map(SHARED::of)
        .toList();
  }

  static GuestObject ofAddon(AddonRef ref, String plural, AddonObject manifest) {
    ObjectNode body = (ObjectNode) Json.parse(manifest.body());
    String group = groupPath(ref.apiVersion());
    return new GuestObject(
        group + "/" + plural,
        path(group, ref.namespace(), plural, URLEncoder.encode(ref.name(), UTF_8)),
        ref.kind(),
        ref.namespace(),
        ref.name(),
        "addons",
        BODIES.intern(Desired.stamp(body).toString()),
        /* labelled= */ true,
        /* countsPods= */ false,
        List.of(),
        manifest.confidential() ? Origin.CONFIDENTIAL_ADDON : Origin.ADDON);
  }

  static String groupPath(String apiVersion) {
    return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
  }

  private static String path(String group, String namespace, String plural, String name) {
    return group
        + (namespace.isEmpty() ? "" : "/namespaces/" + namespace)
        + "/"
        + plural
        + "/"
        + name;
  }

  String title() {
    return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }

  boolean isAddon() {
    return origin != Origin.OPERATOR;
  }

  boolean reportsHealth() {
    return isAddon() && ObjectHealth.judges(kindPath);
  }

  boolean isWanted() {
    return !body.isEmpty();
  }

  boolean isNamedIn(JsonNode metadata) {
    return name.equals(metadata.path("name").asText())
        && namespace.equals(metadata.path("namespace").asText());
  }

  /**
   * A value that changes with any edit that could matter, but not with a status that nobody reads.
   */
  String revisionOf(JsonNode metadata) {
    return metadata.has("generation") && !countsPods && !reportsHealth()
        ? Digests.sha256(
            Stream.of("uid", "generation", "labels", "annotations")
                .map(field -> metadata.path(field).toString())
                .collect(Collectors.joining()))
        : metadata.path("resourceVersion").asText();
  }

  /** Empty until its controller has seen the present template. Pods of another do not count. */
  static Optional<ReadyPods> podsOf(JsonNode daemonSet) {
    JsonNode status = daemonSet.path("status");
    int ready =
        Math.min(status.path("numberReady").asInt(), status.path("updatedNumberScheduled").asInt());
    return Optional.of(new ReadyPods(ready, status.path("desiredNumberScheduled").asInt()))
        .filter(
            unused ->
                status.path("observedGeneration").equals(daemonSet.at("/metadata/generation")));
  }

  private static GuestObject of(GuestPlan.Item item, String body) {
    HasMetadata object = item.object();
    String group = groupPath(object.getApiVersion());
    String namespace = requireNonNullElse(object.getMetadata().getNamespace(), "");
    String name = object.getMetadata().getName();
    return new GuestObject(
        group + "/" + object.getPlural(),
        path(group, namespace, object.getPlural(), name),
        object.getKind(),
        namespace,
        name,
        item.handler(),
        body,
        object.getMetadata().getLabels().containsKey(Labels.PROJECT),
        item.countsPods(),
        item.preservedFields(),
        Origin.OPERATOR);
  }
}
