package io.kamaji.it.support;

import static io.kamaji.it.support.Eventually.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The checked-in CRDs. */
public final class Crds {
  public static final String TENANT = "tenantcontrolplanes.kamaji.clastix.io";
  public static final String DATASTORE = "datastores.kamaji.clastix.io";
  public static final String GENERATOR = "kubeconfiggenerators.kamaji.clastix.io";
  public static final String CONTROL_PLANE = "kamajicontrolplanes.controlplane.cluster.x-k8s.io";
  public static final String TEMPLATE = "kamajicontrolplanetemplates.controlplane.cluster.x-k8s.io";

  private static final List<JsonNode> ALL = read();

  private Crds() {}

  public static List<JsonNode> all() {
    return ALL;
  }

  public static JsonNode named(String name) {
    return ALL.stream().filter(crd -> Manifests.nameOf(crd).equals(name)).findAny().orElseThrow();
  }

  /** Makes the API server's CRDs equal to the files. */
  public static void install() {
    install(ApiServer.HTTP);
  }

  public static void install(Http server) {
    ALL.forEach(crd -> install(server, crd));
  }

  /** Creates or replaces any CRD, and waits until each of its versions is served. */
  public static void install(Http server, JsonNode crd) {
    Resources crds = Resources.CRDS.on(server);
    String name = Manifests.nameOf(crd);
    if (!crds.exists(name)) {
      crds.create(crd);
    } else if (!crds.get(name).path("spec").equals(crd.path("spec"))) {
      crds.patch(
          name,
          Json.tree(List.of(Map.of("op", "replace", "path", "/spec", "value", crd.path("spec")))));
    }
    for (JsonNode version : crd.at("/spec/versions")) {
      String path =
          "/apis/%s/%s/%s"
              .formatted(
                  crd.at("/spec/group").asText(),
                  version.path("name").asText(),
                  crd.at("/spec/names/plural").asText());
      eventually(new Resources(server, path)::list);
    }
  }

  public static void remove(String name) {
    if (Resources.CRDS.exists(name)) {
      Resources.CRDS.delete(name);
      Resources.CRDS.awaitGone(name);
    }
  }

  private static List<JsonNode> read() {
    try (Stream<Path> files = Files.list(Path.of("kubernetes", "crds"))) {
      return files.sorted().map(file -> Manifests.yaml(TestHost.read(file))).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
