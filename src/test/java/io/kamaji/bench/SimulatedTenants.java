package io.kamaji.bench;

import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.pki.Credential;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Pem;
import io.kamaji.value.SecretData;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.PemKeyCertOptions;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands in for every tenant's API server, at every cluster IP: it stores what is written, and
 * holds watches open with a bookmark a minute. It checks nothing and sends no other event.
 */
final class SimulatedTenants implements AutoCloseable {
  private static final String BOOKMARK =
      "{\"type\":\"BOOKMARK\",\"object\":{\"kind\":\"PartialObjectMetadata\",\"metadata\":{\"resourceVersion\":\"1\"}}}\n";

  private final Credential ca = Certificates.issuer().authority("kubernetes");
  private final KeyPair signingKey = KeyAlgorithm.RSA_2048.generate(new SecureRandom());
  private final Map<String, String> objects = new ConcurrentHashMap<>();
  private final Set<HttpConnection> connections = ConcurrentHashMap.newKeySet();
  private final AtomicInteger writes = new AtomicInteger();
  private final Vertx vertx = Vertx.vertx();

  SimulatedTenants() {
    Credential serving = Certificates.server(ca, List.of("*." + Fleet.NAMESPACE + ".svc"));
    vertx
        .createHttpServer(
            new HttpServerOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setKeyCertOptions(
                    new PemKeyCertOptions()
                        .setCertValue(Buffer.buffer(serving.certificatePem()))
                        .setKeyValue(Buffer.buffer(serving.keyPem()))))
        .connectionHandler(
            connection -> {
              connections.add(connection);
              connection.closeHandler(unused -> connections.remove(connection));
            })
        .requestHandler(request -> request.body().onSuccess(body -> answer(request, body)))
        .listen(6443)
        .toCompletionStage()
        .toCompletableFuture()
        .join();
  }

  /** All tenants bring the same keys, so that one certificate serves them all. */
  void bringKeys(Fleet fleet, String tenant) {
    fleet.secrets.create(Manifests.secret(tenant + "-ca", Certificates.asData("ca", ca)));
    fleet.secrets.create(
        Manifests.secret(
            tenant + "-sa-certificate",
            SecretData.EMPTY.with("sa.key", Pem.of(signingKey.getPrivate()))));
  }

  /** From now on the tenant answers a read of this path so, whatever the query. */
  void store(String tenant, String path, String body) {
    objects.put(tenant + "." + Fleet.NAMESPACE + ".svc" + path, body);
  }

  /** How many requests other than reads all tenants have had. */
  int writes() {
    return writes.get();
  }

  int connections() {
    return connections.size();
  }

  @Override
  public void close() {
    vertx.close();
  }

  private void answer(HttpServerRequest request, Buffer body) {
    HttpServerResponse response = request.response();
    String key = request.authority().host() + request.path();
    if (request.getParam("watch") != null) {
      response.setChunked(true).write(BOOKMARK);
      long timer = vertx.setPeriodic(60_000, unused -> response.write(BOOKMARK));
      response.closeHandler(unused -> vertx.cancelTimer(timer));
      return;
    }
    if (!request.method().equals(HttpMethod.GET)) {
      writes.incrementAndGet();
    }
    if (body.length() > 0) {
      objects.put(key, body.toString());
    }
    response
        .setStatusCode(objects.containsKey(key) ? 200 : 404)
        .end(objects.getOrDefault(key, "{}"));
  }
}
