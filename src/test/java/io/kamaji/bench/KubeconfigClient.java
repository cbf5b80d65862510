package io.kamaji.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Pem;
import io.kamaji.value.HostPort;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;

/** Calls an API server where starting kubectl would take longer than what is being timed. */
record KubeconfigClient(Http http) {
  /** A call to a Service whose rules kube-proxy has not written yet is never answered. */
  private static final Duration ATTEMPT = Duration.ofSeconds(2);

  /** Takes a kubeconfig with one cluster and one user, whose keys are inline. */
  static KubeconfigClient of(String kubeconfig) {
    JsonNode config = Manifests.yaml(kubeconfig);
    URI server = URI.create(config.findValue("server").asText());
    return new KubeconfigClient(
        Http.signedIn(
            new HostPort(server.getHost(), server.getPort()),
            Pem.certificates(decoded(config, "certificate-authority-data")).get(0),
            Credential.parse(
                decoded(config, "client-certificate-data"), decoded(config, "client-key-data")),
            Map.of()));
  }

  /** One attempt, to a server that may be down. The body, if any, is a merge patch. */
  boolean succeeds(String method, String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(http.url() + path))
            .timeout(ATTEMPT)
            .header("Content-Type", "application/merge-patch+json")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    return TestHost.unchecked(
        () -> {
          try {
            return http.client().send(request, HttpResponse.BodyHandlers.discarding()).statusCode()
                == 200;
          } catch (IOException e) {
            return false;
          }
        });
  }

  /** The events of one object, from its present state on. The stream ends after ten minutes. */
  Stream<JsonNode> watch(String collection, String name) {
    return events(collection, "&fieldSelector=metadata.name=" + name);
  }

  /** The first value that any object of the collection has at this pointer. */
  String awaitFirst(String collection, String pointer) {
    try (Stream<JsonNode> events = events(collection, "")) {
      return events
          .map(event -> event.path("object").at(pointer).asText())
          .filter(value -> !value.isEmpty())
          .findFirst()
          .orElseThrow();
    }
  }

  private Stream<JsonNode> events(String collection, String selector) {
    String query = "?watch=true&timeoutSeconds=600" + selector;
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(http.url() + collection + query)).build();
    return TestHost.unchecked(
            () -> http.client().send(request, HttpResponse.BodyHandlers.ofLines()))
        .body()
        .map(Json::parse);
  }

  private static String decoded(JsonNode config, String field) {
    return new String(Base64.getDecoder().decode(config.findValue(field).asText()), UTF_8);
  }
}
