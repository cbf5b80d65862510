package io.kamaji.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Profile;
import io.kamaji.value.HostPort;
import io.kamaji.value.Worker;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** A stand-in for a tenant's API server, whose administrator decides what it answers. */
class LargeAnswersTest {
  private static final Vertx VERTX = Vertx.vertx();
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Issuer issuer =
      new Issuer(() -> KeyAlgorithm.ECDSA_P256.generate(RANDOM), RANDOM, Instant.now());
  private final Credential ca = issuer.authority("tenant");
  private final GuestOperations visits = new GuestOperations(VERTX, new OwnRequests());

  @AfterAll
  static void stop() {
    VERTX.close();
  }

  @Test
  void nodesWithLargeAnnotationsAreAllSeenInSmallerPages() {
    GuestAccess tenant =
        serve(
            request ->
                request
                    .response()
                    .end(page(request, request.path().endsWith("/nodes") ? 100 : 0, 50_000)));

    assertThat(visits.workersNotOn(tenant, ca.certificate())).hasSize(100).doesNotHaveDuplicates();
  }

  @Test
  void secretsWithLargeMetadataAreAllRewritten() {
    Set<String> rewritten = ConcurrentHashMap.newKeySet();
    GuestAccess tenant =
        serve(
            request -> {
              boolean write = request.method().equals(HttpMethod.PATCH);
              if (write) {
                rewritten.add(request.path());
              }
              request.response().end(write ? "{}" : page(request, 13, 400_000));
            });

    visits.rewriteSecrets(tenant, false);

    assertThat(rewritten).hasSize(13);
  }

  @Test
  void oneObjectOverTheLimitIsReportedAsThat() {
    GuestAccess tenant = serve(request -> request.response().end(page(request, 1, 5 << 20)));

    assertThatThrownBy(() -> visits.rewriteSecrets(tenant, false))
        .isInstanceOf(GuestException.class)
        .hasMessageStartingWith("cannot list Secrets: the answer is larger than");
  }

  @Test
  void emptyPagesDoNotGoOnForEver() {
    AtomicInteger pages = new AtomicInteger();
    GuestAccess tenant =
        serve(
            request ->
                request
                    .response()
                    .end(
                        pages.incrementAndGet() > 500
                            ? "{}"
                            : "{\"metadata\": {\"continue\": \"more\"}}"));

    assertThatThrownBy(() -> visits.workers(tenant)).hasMessageContaining("empty pages");
    assertThatThrownBy(() -> visits.rewriteSecrets(tenant, false))
        .hasMessageContaining("empty pages");
  }

  @Test
  void onlyTheStartOfAWorkersVersionIsKept() {
    GuestAccess tenant =
        serve(request -> request.response().end(table(2, "v1.34.3-" + "x".repeat(1 << 20), "")));

    assertThat(visits.workers(tenant))
        .hasSize(2)
        .extracting(Worker::version)
        .allSatisfy(version -> assertThat(version).startsWith("v1.34.3-").hasSizeLessThan(100));
  }

  @Test
  void tooManyNodesAreRefusedRatherThanCutShort() {
    GuestAccess tenant = serve(request -> request.response().end(table(500, "v1.34.3", "more")));

    assertThatThrownBy(() -> visits.workers(tenant)).hasMessageContaining("more than 20000");
  }

  @Test
  void anErrorsTextIsOneShortLine() {
    String status =
        Json.object().put("message", "no\nFORGED\u001b[2J" + "x".repeat(9999)).toString();
    GuestAccess tenant = serve(request -> request.response().setStatusCode(403).end(status));

    assertThatThrownBy(() -> visits.workers(tenant))
        .message()
        .startsWith("cannot list nodes: no\\nFORGED\\u001b[2J")
        .hasSizeLessThan(1100);
  }

  /** The page that the request asks for, of a list whose objects have an annotation this long. */
  private static String page(HttpServerRequest request, int objects, int annotation) {
    int from = Integer.parseInt("0" + request.getParam("continue", ""));
    int to = Math.min(objects, from + Integer.parseInt(request.getParam("limit")));
    ObjectNode page = Json.object();
    page.withObject("/metadata").put("continue", to < objects ? String.valueOf(to) : "");
    for (int index = from; index < to; index++) {
      page.withArray("/items")
          .addObject()
          .withObject("/metadata")
          .put("namespace", "default")
          .put("name", "object-" + index)
          .withObject("/annotations")
          .put("note", "x".repeat(annotation));
    }
    return page.toString();
  }

  private static String table(int nodes, String version, String next) {
    ObjectNode table = Json.object();
    table.withObject("/metadata").put("continue", next);
    ArrayNode columns = table.withArray("/columnDefinitions");
    columns.addObject().put("name", "Name");
    columns.addObject().put("name", "Version");
    for (int index = 0; index < nodes; index++) {
      table.withArray("/rows").addObject().withArray("/cells").add("node-" + index).add(version);
    }
    return table.toString();
  }

  private GuestAccess serve(Handler<HttpServerRequest> answer) {
    Credential serving = issuer.leaf(Profile.server("tenant", List.of("127.0.0.1")), ca);
    int port =
        VERTX
            .createHttpServer(
                new HttpServerOptions()
                    .setSsl(true)
                    .setUseAlpn(true)
                    .setKeyCertOptions(
                        new PemKeyCertOptions()
                            .setCertValue(Buffer.buffer(serving.certificatePem()))
                            .setKeyValue(Buffer.buffer(serving.keyPem()))))
            .requestHandler(answer)
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .actualPort();
    HostPort address = new HostPort("127.0.0.1", port);
    return new GuestAccess(
        address, List.of(address), ca.certificatePem(), issuer.leaf(Profile.client("admin"), ca));
  }
}
