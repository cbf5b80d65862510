package io.kamaji.it.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Renders charts, blind as Argo CD does, or with the sight of the cluster that Helm has. */
public final class Helm {
  public static final Path CHART = Path.of("deploy/helm/kamaji");
  public static final Path CRD_CHART = Path.of("deploy/helm/kamaji-crds");

  private static final Path HOME = TestHost.folder();

  private Helm() {}

  public static CommandResult run(String... arguments) {
    Stream<String> helm = Stream.of("/usr/bin/env", "HOME=" + HOME, TestHost.tool("helm"));
    return CommandResult.of(Stream.concat(helm, Stream.of(arguments)).toList(), "");
  }

  /** Runs a command such as install in the sandbox's cluster and namespace. */
  public static CommandResult runIn(Sandbox sandbox, String... arguments) {
    Path kubeconfig =
        ApiServer.kubeconfig(sandbox.server.address(), ApiServer.CA, ApiServer.OPERATOR);
    Stream<String> cluster =
        Stream.of("--namespace=" + sandbox.namespace, "--kubeconfig=" + kubeconfig);
    return run(Stream.concat(cluster, Stream.of(arguments)).toArray(String[]::new));
  }

  public static CommandResult template(Path chart, String... flags) {
    Stream<String> command = Stream.of("template", "kamaji", chart.toString());
    return run(Stream.concat(command, Stream.of(flags)).toArray(String[]::new));
  }

  /** The objects of one kind in a render that must have succeeded. */
  public static List<JsonNode> objects(CommandResult render, String kind) {
    return Stream.of(render.text().split("(?m)^---$", -1))
        .filter(document -> document.contains("\nkind: " + kind + "\n"))
        .map(Manifests::yaml)
        .toList();
  }

  public static CommandResult templateIn(String namespace, Path chart, String... flags) {
    Stream<String> cluster =
        Stream.of(
            "--dry-run=server",
            "--take-ownership",
            "--namespace=" + namespace,
            "--kubeconfig="
                + ApiServer.kubeconfig(ApiServer.ADDRESS, ApiServer.CA, ApiServer.OPERATOR));
    return template(chart, Stream.concat(cluster, Stream.of(flags)).toArray(String[]::new));
  }

  /** The chart as Flux fetches it from Git: its own folder alone, and no symbolic links. */
  public static Path fetched(Path chart) {
    return TestHost.unchecked(
        () -> {
          Path copy = TestHost.folder();
          List<Path> files;
          try (Stream<Path> all = Files.walk(chart)) {
            files =
                all.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)).toList();
          }
          for (Path file : files) {
            Path target = copy.resolve(chart.relativize(file));
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
          }
          return copy;
        });
  }
}
