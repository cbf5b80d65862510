package io.kamaji.model.view;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The tenants that some manifests describe, by themselves or through a KamajiControlPlane.
 *
 * @param namespace for those that name none
 */
public record ManifestSet(List<JsonNode> all, String namespace) {
  private static final String CONTROL_PLANE = "KamajiControlPlane";

  /** Throws {@link InvalidField}, which names the manifest at fault. */
  public List<HasMetadata> render(Function<Rendering, List<HasMetadata>> part) {
    List<DataStore> stores =
        ofKind("DataStore")
            .map(store -> naming(store, () -> OfflineAdmission.dataStore(store)))
            .toList();
    List<TenantClass> classes =
        ofKind("TenantClass")
            .map(found -> naming(found, () -> OfflineAdmission.tenantClass(found)))
            .toList();
    return Stream.concat(ofKind("TenantControlPlane"), ofKind(CONTROL_PLANE))
        .map(
            manifest ->
                naming(
                    manifest, () -> part.apply(new Rendering(tenant(manifest, classes), stores))))
        .flatMap(List::stream)
        .toList();
  }

  /** What the rendering has had to assume. */
  public List<String> remarks() {
    return ofKind(CONTROL_PLANE)
        .filter(controlPlane -> clusterOf(controlPlane).isEmpty())
        .map(
            controlPlane ->
                "No Cluster among the manifests names %s %s, so it has the default ranges."
                    .formatted(CONTROL_PLANE, controlPlane.at("/metadata/name")))
        .toList();
  }

  private Tenant tenant(JsonNode manifest, List<TenantClass> classes) {
    return kindOf(manifest).equals(CONTROL_PLANE)
        ? OfflineAdmission.tenantOf(manifest, clusterOf(manifest), namespace, classes)
        : OfflineAdmission.tenant(manifest, namespace, classes);
  }

  private Optional<JsonNode> clusterOf(JsonNode controlPlane) {
    return ofKind("Cluster")
        .filter(cluster -> namespaceOf(cluster).equals(namespaceOf(controlPlane)))
        .filter(cluster -> kindOf(cluster.at("/spec/controlPlaneRef")).equals(CONTROL_PLANE))
        .filter(
            cluster ->
                cluster.at("/spec/controlPlaneRef/name").equals(controlPlane.at("/metadata/name")))
        .findFirst();
  }

  private String namespaceOf(JsonNode manifest) {
    return manifest.at("/metadata/namespace").asText(namespace);
  }

  private Stream<JsonNode> ofKind(String kind) {
    return all.stream().filter(manifest -> kindOf(manifest).equals(kind));
  }

  private static String kindOf(JsonNode manifest) {
    return manifest.path("kind").asText();
  }

  private static <T> T naming(JsonNode manifest, Supplier<T> work) {
    try {
      return work.get();
    } catch (InvalidField | Blocked e) {
      JsonNode name = manifest.at("/metadata/name");
      throw new InvalidField(
          kindOf(manifest) + (name.isTextual() ? " " + name : ""), String.valueOf(e.getMessage()));
    }
  }
}
