package io.kamaji.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One server, called without the retries and conversions that would hide what it answers. */
public record Http(HttpClient client, String url, Map<String, String> headers) {
  public static Http plain(HostPort address) {
    return new Http(builder().build(), "http://" + address, Map.of());
  }

  public static Http secure(HostPort address, X509Certificate ca, Map<String, String> headers) {
    return new Http(
        builder().sslContext(Certificates.trusting(ca)).build(), address.url(), headers);
  }

  public static Http signedIn(
      HostPort address, X509Certificate ca, Credential client, Map<String, String> headers) {
    return new Http(
        builder().sslContext(Certificates.trusting(ca, client)).build(), address.url(), headers);
  }

  public Answer get(String path) {
    return send("GET", path, "application/json", "");
  }

  public Answer send(String method, String path, String type, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .timeout(Duration.ofMinutes(1))
            .header("Content-Type", type)
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::header);
    HttpResponse<String> response =
        TestHost.unchecked(
            () -> client.send(request.build(), HttpResponse.BodyHandlers.ofString()));
    return new Answer(
        response.statusCode(), response.body(), response.headers().allValues("Warning"));
  }

  private static HttpClient.Builder builder() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY);
  }

  public record Answer(int code, String body, List<String> warnings) {
    public boolean isSuccess() {
      return code / 100 == 2;
    }

    /** The body of a request that must succeed. */
    public ObjectNode accepted() {
      assertThat(isSuccess()).withFailMessage("refused with %d: %s", code, body).isTrue();
      return (ObjectNode) Json.parse(body);
    }

    /** The message of a request that must be refused as the client's fault. */
    public String refusal() {
      assertThat(code).as(body).isBetween(400, 499);
      return Json.parse(body).path("message").asText();
    }
  }
}
