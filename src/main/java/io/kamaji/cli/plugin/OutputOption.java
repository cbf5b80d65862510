package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.kamaji.json.Json;
import io.kamaji.json.Yaml;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** kubectl's {@code -o}. */
public final class OutputOption {
  /** Named as on the command line. */
  enum Format {
    json,
    yaml
  }

  /** What kubectl prints for several objects. */
  record Items(String apiVersion, String kind, List<? extends HasMetadata> items) {
    Items(List<? extends HasMetadata> items) {
      this("v1", "List", items);
    }
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "json or yaml.")
  @Nullable Format format;

  public String write(Object value, Supplier<String> plain) {
    if (format == null) {
      return plain.get();
    }
    return format == Format.json ? Json.tree(value).toPrettyString() : Yaml.write(value);
  }
}
