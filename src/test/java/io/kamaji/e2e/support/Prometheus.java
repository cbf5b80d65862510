package io.kamaji.e2e.support;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.TestHost;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus on the management node. */
public final class Prometheus implements AutoCloseable {
  private final String address;
  private final Process process;

  /** Takes the entries of {@code scrape_configs}. */
  public Prometheus(List<JsonNode> jobs) throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + socket.getLocalPort();
    }
    Path folder = Files.createTempDirectory(LocalCluster.scratch(), "prometheus");
    Command command =
        LocalCluster.tool("prometheus")
            .with(
                "--config.file="
                    + LocalCluster.scratchFile(
                        "{global: {scrape_interval: 2s}, scrape_configs: %s}".formatted(jobs)),
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=" + address);
    process =
        new ProcessBuilder(command.words())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("prometheus.log").toFile())
            .start();
  }

  public List<JsonNode> query(String expression) {
    String answer =
        LocalCluster.onNode("curl")
            .run("-fsS", "--data-urlencode", "query=" + expression, address + "/api/v1/query");
    return Kubectl.parse(answer).at("/data/result").valueStream().toList();
  }

  @Override
  public void close() {
    TestHost.kill(process);
  }
}
