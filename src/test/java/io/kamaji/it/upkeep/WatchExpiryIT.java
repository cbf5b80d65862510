package io.kamaji.it.upkeep;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.backup.RestoreFixture;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A move and a restore onto an etcd that is 100 million revisions behind. */
class WatchExpiryIT {

  private static final long AHEAD = 100_000_000;
  private static final String LONG_AGO = "2001-01-01T00:00:00Z";

  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox =
      Sandbox.withOperator("--leader-elect=false", "--image=localhost/any");

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  private static final RestoreFixture restores = new RestoreFixture(sandbox, backupFixture);
  private static Etcd ahead;

  @BeforeAll
  static void addStore() {
    ahead = Etcd.startingAt(AHEAD);
    sandbox.addDataStore("ahead", ahead.spec());
  }

  @AfterAll
  static void stop() {
    ahead.close();
  }

  @Test
  void thePodsStayStoppedUntilTheStandInHasAnsweredForTheWholeWindow() {
    MovingTenant moving = movingAway();
    String standIn = awaitStandIn(moving);
    assertThat(sandbox.deployments.get(standIn).at("/spec/template/metadata/labels").toString())
        .contains(
            sandbox
                .services
                .get(moving.name())
                .at("/spec/selector")
                .toString()
                .replaceAll("[{}]", ""));

    availableSince(standIn, Instant.now().plusSeconds(3600).toString());
    eventually(
        () ->
            assertThat(
                    Manifests.condition(moving.tenant().get(), "ControlPlaneReady")
                        .path("message")
                        .asText())
                .contains("The API is down until"));
    sandbox.deployments.awaitHolding(moving.name(), "{spec: {replicas: 0}}");

    availableSince(standIn, LONG_AGO);
    moving.awaitPodsOn(RestoreFixture.ETCD);
    sandbox.deployments.awaitGone(standIn);
    sandbox.tenants.awaitCondition(moving.name(), "WatchesResumed", "NotChecked");
    assertThat(moving.keysIn(RestoreFixture.ETCD)).containsExactly("kept");
  }

  @Test
  void aStandInThatNeverStartsSendsTheTenantBackToItsSource() {
    MovingTenant moving = movingAway();
    String standIn = awaitStandIn(moving);

    moving
        .tenant()
        .sandbox()
        .tenants
        .patch(
            moving.name() + "/status",
            "{status: {storage: {migration: {since: '%s'}}}}".formatted(LONG_AGO));

    assertThat(moving.tenant().awaitWaiting("MigrationFailed"))
        .contains("makes its watchers list again");
    moving.awaitPodsOn(ahead);
    sandbox.deployments.awaitGone(standIn);
    eventually(() -> moving.write(ahead, "afterwards").text());
  }

  @Test
  void aUsersRequestWaitsForARolloutAndCountsOnce() {
    MovingTenant tenant = MovingTenant.create(sandbox, 1);
    sandbox.deployments.patch(
        tenant.name() + "/status", "{status: {replicas: 2, updatedReplicas: 1, readyReplicas: 1}}");
    sandbox.awaitEarlierPasses();
    tenant.annotate(StoreAnnotations.EXPIRE_WATCHES, "kept in Git");
    sandbox.awaitEarlierPasses();
    tenant.awaitPodsOn(RestoreFixture.ETCD);

    availableSince(awaitStandIn(tenant), LONG_AGO);
    tenant.awaitPodsOn(RestoreFixture.ETCD);
    sandbox.tenants.awaitHolding(
        tenant.name(),
        "{metadata: {annotations: {%s: kept in Git}}}"
            .formatted(StoreAnnotations.EXPIRE_WATCHES_USED));
  }

  @Test
  void aRestoreWritesOnlyItsKeysAndEndsAfterTheWindow() throws Exception {
    TestTenant tenant = restores.tenant("{dataStore: ahead}");
    MovingTenant original = new MovingTenant(tenant, tenant.schema());
    original.write(ahead, "kept").text();
    String backup = restores.backUp(tenant);
    restores.destroy(tenant);

    CompletableFuture<JsonNode> restored =
        CompletableFuture.supplyAsync(
            () -> restores.restore(tenant, "dataStore: default, " + backup));
    eventually(
        () -> {
          tenant.finishRollout();
          assertThat(sandbox.deployments.exists(tenant.name() + ".expire-watches")).isTrue();
        });
    assertThat(restored).isNotDone();
    availableSince(tenant.name() + ".expire-watches", LONG_AGO);

    assertThat(restored.get().path("message").asText()).contains("WatchesResumed");
    assertThat(new MovingTenant(tenant, tenant.schema()).keysIn(RestoreFixture.ETCD))
        .containsExactly("kept");
  }

  @Test
  void theStandInExpiresWatchesAndFailsEverythingElse() {
    Credential server = Certificates.server(ApiServer.CA, TestHost.LOOPBACK);
    HostPort address = TestHost.freeAddress();
    List<String> command = new ArrayList<>(OperatorProcess.executable());
    command.addAll(
        List.of(
            "expire-watches",
            "--port=" + address.port(),
            "--certificate=" + TestHost.file(server.certificatePem()),
            "--key=" + TestHost.file(server.keyPem())));
    try (Daemon standIn = new Daemon("expire-watches", command, Map.of())) {
      Path kubeconfig = ApiServer.kubeconfig(address, ApiServer.CA, ApiServer.OPERATOR);
      Function<String, CommandResult> get =
          path ->
              CommandResult.of(
                  List.of(
                      TestHost.tool("kubectl"),
                      "--kubeconfig=" + kubeconfig,
                      "get",
                      "--raw=" + path),
                  "");
      standIn.awaitUntil(() -> get.apply("/api/v1/pods").stderr().contains("ServiceUnavailable"));

      for (String watch :
          List.of(
              "/api/v1/pods?watch=true&resourceVersion=9",
              "/api/v1/watch/pods",
              "/apis/apps/v1/deployments?watch=1")) {
        assertThat(Json.parse(get.apply(watch).text()).at("/object/code").asInt()).isEqualTo(410);
      }
      assertThat(
              Json.parse(firstMessage(address, "/api/v1/pods?watch=true"))
                  .at("/object/code")
                  .asInt())
          .as("over a WebSocket, as Java clients watch")
          .isEqualTo(410);
      for (String list :
          List.of(
              "/api/v1/namespaces/watch/pods?watch=false",
              "/api/v1/pods?watch=true&sendInitialEvents=true")) {
        assertThat(get.apply(list).refusal()).contains("ServiceUnavailable");
      }
    }
  }

  private static String firstMessage(HostPort address, String path) {
    CompletableFuture<String> message = new CompletableFuture<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            message.complete(text.toString());
            return message;
          }
        };
    return ApiServer.HTTP
        .client()
        .newWebSocketBuilder()
        .buildAsync(URI.create("wss://" + address + path), listener)
        .thenCompose(socket -> message)
        .orTimeout(60, TimeUnit.SECONDS)
        .join();
  }

  private static MovingTenant movingAway() {
    TestTenant tenant =
        sandbox.create(Manifests.tenant(TestHost.uniqueName("moving"), "{dataStore: ahead}"));
    tenant.awaitSettled();
    MovingTenant moving = new MovingTenant(tenant, tenant.schema());
    moving.write(ahead, "kept").text();
    moving.askFor(Sandbox.DEFAULT_STORE);
    moving.letPodsStop();
    moving.awaitStorage("{dataStoreName: default, migration: {phase: Starting}}");
    return moving;
  }

  private static String awaitStandIn(MovingTenant moving) {
    String name = moving.name() + ".expire-watches";
    eventually(
        () -> {
          moving.tenant().finishRollout();
          assertThat(sandbox.deployments.exists(name)).isTrue();
        });
    return name;
  }

  private static void availableSince(String deployment, String time) {
    sandbox.deployments.patch(
        deployment + "/status",
        "{status: {conditions: [{type: Available, status: 'True', lastTransitionTime: '%s'}]}}"
            .formatted(time));
  }
}
