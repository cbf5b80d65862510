package io.kamaji.e2e.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The operator's requests to the management API server, from one point in its audit log on. */
public record AuditLog(long offset) {
  private static final Path FILE = LocalCluster.STATE.resolve("mgmt/logs/audit.log");
  private static final Set<String> READS = Set.of("get", "list", "watch");

  public record Request(String verb, String resource, String uri, int status) {
    public boolean isWrite() {
      return !READS.contains(verb);
    }

    boolean isLease() {
      return resource.equals("leases");
    }
  }

  public static AuditLog fromNow() throws IOException {
    return new AuditLog(Files.size(FILE));
  }

  public List<Request> requests() throws IOException {
    try (InputStream in = Files.newInputStream(FILE)) {
      in.skipNBytes(offset);
      String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      // The log is being written, so its first and last lines here may be partial.
      return text.substring(0, text.lastIndexOf('\n') + 1)
          .lines()
          .filter(line -> line.startsWith("{\"kind\":\"Event\""))
          .map(Kubectl::parse)
          .map(AuditLog::request)
          .toList();
    }
  }

  public List<Request> writesBesidesTheLease() throws IOException {
    return requests().stream().filter(request -> request.isWrite() && !request.isLease()).toList();
  }

  private static Request request(JsonNode event) {
    return new Request(
        event.path("verb").asText(),
        event.at("/objectRef/resource").asText(),
        event.path("requestURI").asText(),
        event.at("/responseStatus/code").asInt());
  }
}
