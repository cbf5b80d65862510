package io.kamaji.cli.plugin.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Orders of events that a real operator cannot be made to keep. */
class BackupCommandTest {
  private static final String PATH = "/api/v1/namespaces/a/pods/https:b:9443/proxy/archives/0f";
  private static final String COMPLETED = "{\"phase\": \"Completed\"}";

  @TempDir Path directory;
  private HttpServer server;
  private Path file;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
    server.createContext("/", exchange -> answer(exchange, "{\"metadata\": {\"name\": \"a\"}}"));
    file = directory.resolve("tenant.backup");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void takesTheNewArchiveOfAnOperatorThatRestartedAfterHandingOneOver() {
    backUp(List.of(offer(1), offer(1), offer(2), offer(2), COMPLETED), List.of("old", "new"));

    assertThat(file).hasContent("new");
    assertThat(directory.toFile().list()).containsExactly("tenant.backup");
  }

  @Test
  void keepsTheFirstArchiveIfTheSecondIsCutShort() {
    backUp(List.of(offer(1), offer(2), COMPLETED), List.of("old", "n"));

    assertThat(file).hasContent("old");
  }

  @Test
  void aFileThatAnotherMadeMeanwhileIsNeitherReplacedNorTakenForTheArchive() {
    server.createContext(
        "/api/v1/namespaces/default/secrets",
        exchange -> {
          Files.writeString(file, "theirs");
          answer(exchange, "{}");
        });

    assertThatThrownBy(() -> backUp(List.of(offer(1), COMPLETED), List.of("old")))
        .isInstanceOf(CommandFailure.class)
        .hasMessageContainingAll(file.toString(), "exists");
    assertThat(file).hasContent("theirs");
  }

  /** Each look gets the next status, and then the last again; each fetch, the next archive. */
  private void backUp(List<String> statuses, List<String> archives) {
    Iterator<String> status = statuses.iterator();
    Iterator<String> archive = archives.iterator();
    server.createContext(PATH, exchange -> answer(exchange, archive.next()));
    server.createContext(
        "/apis/kamaji.clastix.io/v1alpha1/namespaces/default/tenantbackups/a",
        exchange ->
            answer(
                exchange,
                "{\"status\": %s}"
                    .formatted(
                        status.hasNext() ? status.next() : statuses.get(statuses.size() - 1))));
    BackupCommand command = new BackupCommand();
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    new CommandLine(command)
        .setOut(nowhere)
        .setErr(nowhere)
        .parseArgs("a", "--key-secret=key", "--timeout=PT30S", "--file=" + file);
    Config config = Config.empty();
    config.setMasterUrl("http://localhost:" + server.getAddress().getPort());
    try (ManagementCluster cluster = new ManagementCluster(config, "default")) {
      command.run(cluster);
    }
  }

  private static String offer(int minute) {
    return """
    {"phase": "AwaitingTransfer", "bytes": 3, "filePath": "%s", "since": "2026-01-01T00:0%d:00Z"}
    """
        .formatted(PATH, minute);
  }

  private static void answer(HttpExchange exchange, String body) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      exchange.sendResponseHeaders(200, body.length());
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }
}
