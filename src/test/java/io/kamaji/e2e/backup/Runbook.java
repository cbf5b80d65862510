package io.kamaji.e2e.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the section "Commands" of pages of the manual in one folder, as a reader would paste it. */
record Runbook(Path folder, String namespace, String tenant, String location, String key) {
  private static final Pattern COMMANDS = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);

  void follow(String page) throws IOException {
    String section =
        Stream.of(Files.readString(Path.of(page)).split("\n## ", -1))
            .filter(text -> text.startsWith("Commands\n"))
            .findFirst()
            .orElseThrow();
    String script =
        COMMANDS
            .matcher(section)
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    assertThat(script).contains("kubectl");
    Plugin.environment()
        .with(
            "NAMESPACE=" + namespace,
            "TENANT=" + tenant,
            "LOCATION=" + location,
            "KEY=" + key,
            "STORE=default")
        .run("bash", "-euo", "pipefail", "-c", "cd \"$0\"\n" + script, folder.toString());
  }
}
