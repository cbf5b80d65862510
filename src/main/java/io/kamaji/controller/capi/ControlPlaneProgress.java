package io.kamaji.controller.capi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.json.MergePatch;
import io.kamaji.kube.ondemand.ForeignKind;
import io.kamaji.model.capi.Step;
import io.kamaji.model.capi.TenantLink;
import io.kamaji.model.condition.Verdict;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A control plane during a pass, as last read or written, and what has been found of it. */
final class ControlPlaneProgress {
  final Map<Step, Verdict> verdicts = new EnumMap<>(Step.class);
  Optional<TenantControlPlane> tenant = Optional.empty();

  private final ForeignKind kind;
  private GenericKubernetesResource stored;
  private KamajiControlPlane controlPlane;

  ControlPlaneProgress(ForeignKind kind, GenericKubernetesResource stored) {
    this.kind = kind;
    this.stored = stored;
    this.controlPlane = read(stored);
  }

  static KamajiControlPlane read(GenericKubernetesResource stored) {
    return Json.read(Json.tree(stored), KamajiControlPlane.class);
  }

  KamajiControlPlane controlPlane() {
    return controlPlane;
  }

  TenantLink link() {
    return new TenantLink(controlPlane);
  }

  /** Patches only what the edit changes, since a ClusterClass may own all the rest. */
  void edit(Consumer<ObjectNode> edit) {
    use(kind.patch(stored, change(edit)));
  }

  void editStatus(String pointer, Object value) {
    use(kind.patchStatus(stored, change(tree -> MergePatch.put(tree, pointer, Json.tree(value)))));
  }

  static void annotate(ObjectNode tree, String key, String value) {
    tree.withObject("/metadata/annotations").put(key, value);
  }

  static void removeAnnotation(ObjectNode tree, String key) {
    if (tree.at("/metadata/annotations") instanceof ObjectNode annotations) {
      annotations.remove(key);
    }
  }

  private ObjectNode change(Consumer<ObjectNode> edit) {
    // Both sides go through text, since JSON trees tell a long from an int of the same value.
    JsonNode before = Json.parse(Json.write(stored));
    ObjectNode after = before.deepCopy();
    edit.accept(after);
    return MergePatch.between(before, Json.parse(after.toString()));
  }

  private void use(GenericKubernetesResource written) {
    stored = written;
    controlPlane = read(written);
  }
}
