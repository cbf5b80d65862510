package io.kamaji.waker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.config.WakerSettings;
import io.kamaji.pki.Credential;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.HostPort;
import io.kamaji.value.WakerProbe;
import io.kamaji.waker.Fleet.ApiServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A waker on loopback, with real sockets and a stand-in for the management cluster. */
class TenantPortsTest implements Fleet {
  private static final int SERVER_HELLO_RECORD = 22;
  private static final int CLOSED = -1;

  private final Vertx vertx = Vertx.vertx();
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final Map<Integer, Sleeper> tenants = new ConcurrentHashMap<>();
  private final Map<String, ApiServer> running = new ConcurrentHashMap<>();
  private final Set<String> started = ConcurrentHashMap.newKeySet();
  private final List<Socket> clients = new ArrayList<>();
  private final TenantPorts ports =
      new TenantPorts(vertx, this, new WakerSettings("system", 5, 3, 2), registry);

  @AfterEach
  void stop() throws IOException {
    for (Socket client : clients) {
      client.close();
    }
    vertx.close();
  }

  @ParameterizedTest
  @CsvSource({"kamaji-wake.a.example, true", "a.example, false", "'', false"})
  void aClientIsHeldUntilTheApiServerAnswersItsHandshake(String serverName, boolean hasNodes)
      throws Exception {
    Socket client = dial(tenant("a", hasNodes, true));
    // A hello can arrive in pieces.
    byte[] hello = hello(serverName);
    client.getOutputStream().write(hello, 0, 20);
    client.getOutputStream().write(hello, 20, hello.length - 20);
    await().until(() -> started.contains("a"));

    serve("a");

    assertThat(client.getInputStream().read()).isEqualTo(SERVER_HELLO_RECORD);
    assertThat(count("joined")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"kamaji-background.a.example, false", "a.example, true", "'', true"})
  void aClientThatMayNotWakeIsClosedUnlessAPodIsReady(String serverName, boolean hasNodes)
      throws Exception {
    int port = tenant("a", hasNodes, true);

    assertThat(send(port, hello(serverName)).getInputStream().read()).isEqualTo(CLOSED);
    serve("a");
    assertThat(send(port, hello(serverName)).getInputStream().read())
        .isEqualTo(SERVER_HELLO_RECORD);

    assertThat(started).isEmpty();
  }

  @Test
  void whatIsNoHelloWakesNobody() throws Exception {
    int port = tenant("a", false, true);

    assertThat(send(port, "GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8)).getInputStream().read())
        .isEqualTo(CLOSED);
    dial(port).close();
    await().until(() -> count("no_hello") >= 3);

    assertThat(started).isEmpty();
  }

  @Test
  void aHeldClientCannotPileUpBytes() throws Exception {
    Socket client = send(tenant("a", false, true), hello(""));
    await().until(() -> started.contains("a"));

    client.getOutputStream().write(new byte[18 << 10]);

    await().until(() -> count("no_hello") == 2 && open() == 0);
  }

  @Test
  void theProbeIsAnsweredOnlyForThePortsOwnTenant() throws Exception {
    int port = tenant("a", false, true);

    assertThat(
            send(port, WakerProbe.question("uid-a").getBytes(UTF_8))
                .getInputStream()
                .readAllBytes())
        .asString(UTF_8)
        .isEqualTo(WakerProbe.ANSWER);
    assertThat(
            send(port, WakerProbe.question("uid-b").getBytes(UTF_8))
                .getInputStream()
                .readAllBytes())
        .isEmpty();
  }

  @Test
  void aClientOfANewTenantIsClosedInTheEndRatherThanRefusedByItsApiServer() throws Exception {
    int port = tenant("a", false, false);
    serve("a");

    assertThat(send(port, hello("")).getInputStream().read()).isEqualTo(CLOSED);

    assertThat(count("timed_out")).isEqualTo(1);
  }

  @Test
  void oneTenantsConnectionsLeaveRoomForAnothersAndAllHaveALimit() throws Exception {
    int crowded = tenant("a", false, true);
    int other = tenant("b", false, true);

    for (int client = 0; client < 4; client++) {
      send(crowded, hello(""));
    }
    await().until(() -> count("over_limit") == 1 && open() == 3);
    for (int client = 0; client < 3; client++) {
      send(other, hello(""));
    }

    await().until(() -> count("over_limit") == 2 && open() == 5);
  }

  @Test
  void silentConnectionsShutNobodyOut() throws Exception {
    int port = tenant("a", false, true);
    for (int client = 0; client < 3; client++) {
      dial(port);
    }
    await().until(() -> open() == 3);

    send(port, hello(""));

    await().until(() -> started.contains("a"));
  }

  @Test
  void anotherTenantsPodIsNeitherJoinedNorWakes() throws Exception {
    int port = tenant("shielded", false, true);
    serve("shielded");

    assertThat(send(port, hello("kamaji-wake.a")).getInputStream().read()).isEqualTo(CLOSED);
    assertThat(count("not_waking")).isEqualTo(1);
  }

  @Test
  void aPersonGoesBeforeAClientThatAskedEarlier() throws Exception {
    for (String name : List.of("a", "b")) {
      send(tenant(name, false, true), hello(""));
      await().until(() -> started.contains(name));
    }
    send(tenant("scanned", false, true), hello(""));
    send(tenant("wanted", false, true), hello("kamaji-wake.a"));
    await().until(() -> open() == 4);

    serve("a");

    await().until(() -> started.size() == 3);
    assertThat(started).contains("wanted");
  }

  @Test
  void aThirdTenantStartsOnceOneOfTwoHasAnswered() throws Exception {
    for (String name : List.of("a", "b")) {
      send(tenant(name, false, true), hello(""));
      await().until(() -> started.contains(name));
    }
    send(tenant("c", false, true), hello(""));
    await().during(Duration.ofMillis(300)).until(() -> !started.contains("c"));

    serve("a");

    await().until(() -> started.contains("c"));
  }

  @Test
  void aJoinedConnectionIsCountedUntilItCloses() throws Exception {
    int port = tenant("a", false, true);
    serve("a");
    Socket client = send(port, hello(""));
    assertThat(client.getInputStream().read()).isEqualTo(SERVER_HELLO_RECORD);
    assertThat(open()).isEqualTo(1);

    client.close();

    await().until(() -> open() == 0);
  }

  @Override
  public Map<Integer, Sleeper> tenants() {
    return Map.copyOf(tenants);
  }

  @Override
  public List<ApiServer> apiServers(Sleeper tenant) {
    return Optional.ofNullable(running.get(tenant.name())).stream().toList();
  }

  @Override
  public boolean isOtherTenant(Sleeper tenant, String client) {
    return tenant.name().equals("shielded");
  }

  @Override
  public boolean start(Sleeper tenant, String client) {
    return started.add(tenant.name());
  }

  /** Returns its port once that is open, which takes one connection without a hello. */
  private int tenant(String name, boolean hasNodes, boolean configured) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0)) {
      port = free.getLocalPort();
    }
    double before = count("no_hello");
    tenants.put(port, new Sleeper("team", name, "uid-" + name, hasNodes, configured));
    ports.follow();
    await().ignoreExceptions().untilAsserted(() -> dial(port).close());
    await().until(() -> count("no_hello") > before);
    return port;
  }

  private void serve(String tenant) {
    Credential key = TestKeys.issuer(Instant.now()).authority("server");
    var keys =
        new PemKeyCertOptions()
            .setCertValue(Buffer.buffer(key.certificatePem()))
            .setKeyValue(Buffer.buffer(TestKeys.pkcs8(key.key())));
    int port =
        vertx
            .createHttpServer(new HttpServerOptions().setSsl(true).setKeyCertOptions(keys))
            .exceptionHandler(unfinishedHandshake -> {})
            .requestHandler(request -> request.response().end("ok"))
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .actualPort();
    running.put(tenant, new ApiServer(new HostPort("127.0.0.1", port), true));
  }

  private Socket dial(int port) throws IOException {
    Socket client = new Socket(InetAddress.getLoopbackAddress(), port);
    client.setSoTimeout(60_000);
    client.setTcpNoDelay(true);
    clients.add(client);
    return client;
  }

  private Socket send(int port, byte[] bytes) throws IOException {
    Socket client = dial(port);
    client.getOutputStream().write(bytes);
    return client;
  }

  private static byte[] hello(String serverName) throws Exception {
    SSLEngine engine = SSLContext.getDefault().createSSLEngine();
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setServerNames(
        serverName.isEmpty() ? List.of() : List.of(new SNIHostName(serverName)));
    engine.setSSLParameters(parameters);
    ByteBuffer bytes = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
    engine.wrap(ByteBuffer.allocate(0), bytes);
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  private static ConditionFactory await() {
    return Awaitility.await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofMinutes(1));
  }

  private double count(String outcome) {
    return registry.get("kamaji_waker_connections").tag("outcome", outcome).counter().count();
  }

  private double open() {
    return registry.get("kamaji_waker_open_connections").gauge().value();
  }
}
