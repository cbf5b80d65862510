package io.kamaji.cli.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.kamaji.json.Yaml;
import io.kamaji.json.YamlDocuments;
import io.kamaji.model.view.ManifestSet;
import io.kamaji.model.view.Rendering;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "render",
    description =
        "Prints the objects that TenantControlPlanes or KamajiControlPlanes would give, Secrets"
            + " aside, without a cluster.")
public final class RenderCommand extends PluginCommand {
  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "FILE",
      description =
          "Manifests, or - for stdin. A DataStore among them gives its driver and endpoints, a"
              + " Cluster its ranges, and a TenantClass its template.")
  List<Path> files;

  @Option(
      names = {"-n", "--namespace"},
      defaultValue = "default",
      paramLabel = "NAMESPACE",
      description = "For manifests that name none.")
  String namespace;

  @Option(names = "--inside", description = "The objects inside the tenant instead.")
  boolean inside;

  @Option(
      names = "--spec",
      description = "The tenant itself instead, with what its class gives it.")
  boolean wholeSpec;

  @Mixin OutputOption output;

  @Override
  public void run() {
    ManifestSet manifests =
        new ManifestSet(files.stream().flatMap(RenderCommand::read).toList(), namespace);
    List<HasMetadata> objects =
        manifests.render(
            wholeSpec
                ? Rendering::withWholeSpec
                : inside ? Rendering::inside : Rendering::inManagementCluster);
    manifests.remarks().forEach(this::say);
    if (objects.isEmpty()) {
      throw new CommandFailure("the manifests hold no TenantControlPlane or KamajiControlPlane");
    }
    Stream<String> documents = objects.stream().map(Yaml::write);
    print(
        output.write(
            new OutputOption.Items(objects), () -> documents.collect(Collectors.joining("---\n"))));
  }

  private static Stream<JsonNode> read(Path file) {
    try {
      return YamlDocuments.read(
          file.toString().equals("-") ? System.in.readAllBytes() : Files.readAllBytes(file))
          .stream();
    } catch (YamlDocuments.Malformed e) {
      throw new CommandFailure(file + " " + e.getMessage());
    } catch (IOException e) {
      throw CommandFailure.of(file, e);
    }
  }
}
