package io.kamaji.cli.plugin;

import java.util.List;
import org.jspecify.annotations.Nullable;
import java.util.function.Supplier;
import io.kamaji.api.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import picocli.CommandLine.Option;
import io.kamaji.model.Yaml;

/** kubectl's {@code -o}. */
final class OutputOption {
  /** Named as on the command line. */
  enum Format { json, yaml }

  /** What kubectl prints for several objects. */
  record Items(String apiVersion, String kind, List<? extends HasMetadata> items) {
    Items(List<? extends HasMetadata> items) {
      this("v1", "List", items);
    }
  }

  @Option(names = {"-o", "--output"}, paramLabel = "FORMAT", description = "json or yaml.")
  @Nullable Format format;

  String write(Object value, Supplier<String> plain) {
    if (format == null) {
      return plain.get();
    }
    return format == Format.json ? Json.tree(value).toPrettyString() : Yaml.write(Json.tree(value));
  }
}
