package io.kamaji.cli.plugin.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.kamaji.cli.plugin.ManagementCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The answers that a real API server's proxy cannot be made to give on demand. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ArchiveTransferClientTest {
  private static final String PATH = "/api/v1/namespaces/a/pods/https:b:9443/proxy/archives/0f";
  private static final byte[] ARCHIVE = "an archive".getBytes(UTF_8);
  private static final Duration AMPLE = Duration.ofMinutes(1);
  private static final Duration BRIEF = Duration.ofSeconds(1);

  @TempDir Path directory;
  private HttpServer server;
  private ManagementCluster cluster;
  private Path file;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
    Config config = Config.empty();
    config.setMasterUrl("http://localhost:" + server.getAddress().getPort());
    cluster = new ManagementCluster(config, "default");
    file = directory.resolve("tenant.backup");
  }

  @AfterEach
  void stop() {
    cluster.close();
    server.stop(0);
  }

  @Test
  void aWholeArchiveBecomesTheFile() {
    assertThat(courier(AMPLE, sending(200)).fetch(PATH, ARCHIVE.length, file)).isEmpty();
    assertThat(file).hasBinaryContent(ARCHIVE);
    assertThat(directory.toFile().list()).containsExactly("tenant.backup");
  }

  @Test
  void aShortArchiveLeavesNoFile() {
    assertThat(courier(AMPLE, sending(200)).fetch(PATH, 11, file))
        .contains("10 of 11 bytes arrived");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void anErrorPageOfTheArchivesSizeLeavesNoFile() {
    assertThat(courier(AMPLE, sending(503)).fetch(PATH, ARCHIVE.length, file))
        .contains("the answer was HTTP 503");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aFetchThatStallsHalfWayEndsWithTheTimeLeft() {
    HttpHandler stalling =
        exchange -> {
          exchange.sendResponseHeaders(200, 2L * ARCHIVE.length);
          exchange.getResponseBody().write(ARCHIVE);
          exchange.getResponseBody().flush();
        };
    assertThat(courier(BRIEF, stalling).fetch(PATH, 2L * ARCHIVE.length, file))
        .contains("the time ran out");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aSilentServerEndsEitherTransferWithTheTimeLeft() throws IOException {
    ArchiveTransferClient courier = courier(BRIEF, exchange -> {});
    assertThat(courier.fetch(PATH, ARCHIVE.length, file)).contains("the time ran out");
    assertThat(courier.send(Files.write(file, ARCHIVE), PATH)).contains("the time ran out");
  }

  @Test
  void aForbiddenTransferNamesTheMissingRights() {
    assertThatThrownBy(() -> courier(AMPLE, sending(403)).fetch(PATH, ARCHIVE.length, file))
        .hasMessageContaining("get and update on pods/proxy");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aPathThatIsNoArchivesIsNeverRequested() {
    AtomicInteger requests = new AtomicInteger();
    ArchiveTransferClient courier = courier(BRIEF, exchange -> requests.incrementAndGet());
    assertThatThrownBy(() -> courier.fetch(PATH + "/../../secrets", ARCHIVE.length, file))
        .hasMessage("status.filePath is not the path of an archive");
    assertThat(requests).hasValue(0);
  }

  private ArchiveTransferClient courier(Duration timeLeft, HttpHandler handler) {
    server.createContext("/", handler);
    return new ArchiveTransferClient(cluster, () -> timeLeft);
  }

  private static HttpHandler sending(int code) {
    return exchange -> {
      try (exchange) {
        exchange.sendResponseHeaders(code, ARCHIVE.length);
        exchange.getResponseBody().write(ARCHIVE);
      }
    };
  }
}
