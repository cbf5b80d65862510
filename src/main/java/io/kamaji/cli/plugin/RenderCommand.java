package io.kamaji.cli.plugin;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.kamaji.api.DataStore;
import io.kamaji.api.Json;
import io.kamaji.model.Blocked;
import io.kamaji.model.InvalidField;
import io.kamaji.model.Yaml;
import io.kamaji.model.view.Admitted;
import io.kamaji.model.view.Rendering;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "render",
    description =
        "Prints the objects that TenantControlPlanes would give, Secrets aside, without a cluster.")
public final class RenderCommand extends PluginCommand {
  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "FILE",
      description =
          "Manifests, or - for stdin. A DataStore among them gives its driver and endpoints.")
  List<Path> files;

  @Option(
      names = {"-n", "--namespace"},
      defaultValue = "default",
      paramLabel = "NAMESPACE",
      description = "For manifests that name none.")
  String namespace;

  @Option(names = "--inside", description = "The objects inside the tenant instead.")
  boolean inside;

  @Mixin OutputOption output;

  @Override
  void run() {
    List<JsonNode> manifests = files.stream().flatMap(RenderCommand::read).toList();
    List<DataStore> stores = ofKind(manifests, "DataStore").map(Admitted::dataStore).toList();
    List<HasMetadata> objects =
        ofKind(manifests, "TenantControlPlane")
            .flatMap(manifest -> render(manifest, stores).stream())
            .toList();
    if (objects.isEmpty()) {
      throw new CommandFailure("the manifests hold no TenantControlPlane");
    }
    print(
        output.write(
            new OutputOption.Items(objects),
            () ->
                objects.stream()
                    .map(object -> Yaml.write(Json.tree(object)))
                    .collect(Collectors.joining("---\n"))));
  }

  private List<HasMetadata> render(JsonNode manifest, List<DataStore> stores) {
    try {
      Rendering rendering = new Rendering(Admitted.tenant(manifest, namespace), stores);
      return inside ? rendering.inside() : rendering.inManagementCluster();
    } catch (InvalidField | Blocked e) {
      throw new CommandFailure(
          "TenantControlPlane \""
              + manifest.at("/metadata/name").asText()
              + "\": "
              + e.getMessage());
    }
  }

  private static Stream<JsonNode> ofKind(List<JsonNode> manifests, String kind) {
    return manifests.stream()
        .flatMap(
            manifest ->
                manifest.has("items") ? manifest.path("items").valueStream() : Stream.of(manifest))
        .filter(manifest -> manifest.path("kind").asText().equals(kind));
  }

  private static Stream<JsonNode> read(Path file) {
    try {
      byte[] text =
          file.toString().equals("-") ? System.in.readAllBytes() : Files.readAllBytes(file);
      YAMLMapper mapper = new YAMLMapper();
      return mapper
          .readerFor(JsonNode.class)
          .<JsonNode>readValues(mapper.createParser(text))
          .readAll()
          .stream();
    } catch (JsonProcessingException e) {
      // The parser's own words would quote the line, which may hold a key.
      throw new CommandFailure(
          file
              + " is not YAML"
              + Optional.ofNullable(e.getLocation())
                  .map(at -> " near line " + at.getLineNr())
                  .orElse(""));
    } catch (IOException e) {
      throw CommandFailure.of(file, e);
    }
  }
}
