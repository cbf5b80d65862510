package io.kamaji.e2e.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The commands of docs/runbooks/recovery.md, run in one folder as a reader would paste them. */
record Runbook(Path folder, String namespace, String tenant, String location, String key) {
  private static final Pattern COMMANDS = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);

  void follow(String heading) throws IOException {
    String section =
        Stream.of(Files.readString(Path.of("docs/runbooks/recovery.md")).split("\n## ", -1))
            .filter(text -> text.startsWith(heading + "\n"))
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
        .with("NAMESPACE=" + namespace, "TENANT=" + tenant, "LOCATION=" + location, "KEY=" + key)
        .run("bash", "-euo", "pipefail", "-c", "cd \"$0\"\n" + script, folder.toString());
  }
}
