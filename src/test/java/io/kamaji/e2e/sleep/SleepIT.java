package io.kamaji.e2e.sleep;

import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.model.exposure.ControlPlaneService;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One tenant's life between sleep and waking, with the chart's wakers. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SleepIT {
  private static final String PAUSED = "metadata: {annotations: {kamaji.clastix.io/paused: %s}}";

  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private final SleepingTenant sleeper = new SleepingTenant(namespace, "sleepy");
  private final Tenant tenant = sleeper.tenant();
  private final SleepingTenant newborn = new SleepingTenant(namespace, "newborn");

  @Test
  @Order(1)
  void itIsBornAsleepAndNeitherAProbeNorABackgroundClientWakesIt() throws IOException {
    sleeper
        .tenant()
        .with("sleep: {startAsleep: true}")
        .with("controlPlane: {service: {serviceType: LoadBalancer}}")
        .create();
    assertThat(sleeper.awaitAsleep()).isEqualTo("StartAsleep");
    String generation = sleeper.generation();

    eventually("the Service leads to a waker")
        .ignoreExceptions()
        .untilAsserted(() -> new Socket(tenant.clusterIp(), 6443).close());
    assertThat(
            sleeper
                .as("background.conf")
                .command()
                .attempt("get", "--raw=/version", "--request-timeout=3s")
                .status())
        .isNotZero();

    assertThat(sleeper.generation()).isEqualTo(generation);
    assertThat(OperatorPod.metrics())
        .containsPattern("kamaji_tenant_asleep_since_timestamp_seconds.*sleepy.*StartAsleep");
  }

  @Test
  @Order(2)
  void theFirstRequestWakesItAndThenGoesStraightToItsPod() {
    assertThat(tenant.inside().names("namespaces")).contains("namespace/default");

    assertThat(sleeper.awaitAwake()).isEqualTo("Request");
    tenant.awaitReady().inside().run("create", "configmap", "kept");
    eventually("the wakers have left the Service")
        .untilAsserted(() -> assertThat(sleeper.wakerSlices()).isEmpty());
    assertThat(namespace.kubectl().run("get", "events"))
        .contains("WakeRequested", "The tenant woke for a request, in ");
    assertThat(OperatorPod.metrics())
        .containsPattern("kamaji_tenant_last_wake_seconds.*sleepy.*Request");
    assertThat(tenant.field("/metadata/generation")).isEqualTo("1");
  }

  @Test
  @Order(3)
  void itFallsAsleepUnusedThoughItIsScrapedAndClusterApiChecksIt() {
    Kubectl background = sleeper.as("background.conf");
    Kubectl admin = tenant.inside();
    tenant.patch("spec: {sleep: {afterIdle: 10s}}");

    eventually("it falls asleep")
        .until(
            () -> {
              background.command().attempt("get", "--raw=/api/v1/nodes", "--request-timeout=3s");
              admin
                  .command()
                  .attempt(
                      "get",
                      "--raw=/metrics/slis",
                      "--tls-server-name=kamaji-background.sleepy." + namespace.name() + ".svc",
                      "--request-timeout=3s");
              return tenant.field("/status/sleep/phase").equals("Asleep");
            });

    assertThat(sleeper.awaitAsleep()).isEqualTo("Idle");
  }

  @Test
  @Order(4)
  void itWakesWithItsDataWhileNoOperatorRuns() {
    Kubectl inside = tenant.inside();
    tenant.patch("spec: {sleep: {afterIdle: null}}");
    namespace.object("tcp/sleepy").awaitTrue("Asleep");
    OperatorPod.stop();
    try {
      assertThat(inside.names("configmap", "kept")).containsExactly("configmap/kept");
    } finally {
      OperatorPod.start();
    }

    assertThat(sleeper.awaitAwake()).isEqualTo("Request");
    // A new controller manager leads, since it makes each namespace's service account.
    inside.run("create", "namespace", "later");
    eventually("the controllers run")
        .untilAsserted(() -> assertThat(inside.in("later").names("serviceaccounts")).isNotEmpty());
  }

  @Test
  @Order(5)
  @Tag("slow")
  void everyKindOfPersonKeepsItAwake() {
    Kubectl admin = tenant.inside();
    admin.in("kube-system").run("create", "serviceaccount", "outsider");
    String token = admin.in("kube-system").run("create", "token", "outsider").strip();
    Command outsider =
        LocalCluster.tool("kubectl")
            .with(
                "--kubeconfig=/dev/null",
                "--server=https://" + tenant.clusterIp() + ":6443",
                "--insecure-skip-tls-verify",
                "--token=" + token);
    tenant.patch("spec: {sleep: {afterIdle: 15s}}");
    String since = tenant.field("/status/sleep/since");

    for (Command user :
        List.of(admin.command(), sleeper.as("super-admin.conf").command(), outsider)) {
      eventually("it stays awake")
          .during(Duration.ofSeconds(40))
          .failFast(() -> assertThat(tenant.field("/status/sleep/since")).isEqualTo(since))
          .until(() -> user.attempt("get", "--raw=/version").status() == 0);
    }

    assertThat(sleeper.awaitAsleep()).isEqualTo("Idle");
  }

  @Test
  @Order(6)
  @Tag("slow")
  void aNodeKeepsItAwakeAndOnlyPeopleWakeItThen() {
    Kubectl admin = tenant.inside();
    Command plugin = Plugin.in(namespace);
    tenant.patch("spec: {sleep: {afterIdle: null}}");
    plugin.run("wake", "sleepy");
    assertThat(sleeper.awaitAwake()).isEqualTo("Command");
    admin
        .create(
            "{apiVersion: v1, kind: Node, metadata: {name: one}, status: {nodeInfo:"
                + " {kubeletVersion: v1.34.3}}}")
        .output();
    tenant.patch("spec: {sleep: {afterIdle: 10s}}").awaitFalse("Asleep", "HasNodes");
    sleeper.putToSleep();
    String generation = sleeper.generation();

    // A kubelet dials the plain address, and so sends no server name.
    assertThat(
            admin
                .command()
                .attempt(
                    "get",
                    "--raw=/version",
                    "--tls-server-name=" + tenant.clusterIp(),
                    "--request-timeout=3s")
                .status())
        .isNotZero();
    assertThat(sleeper.generation()).isEqualTo(generation);

    assertThat(admin.names("nodes")).containsExactly("node/one");
  }

  @Test
  @Order(7)
  @Tag("slow")
  void withoutTheSectionItRunsAndLosesWhatSleepAdded() {
    sleeper.putToSleep();
    Kubectl earlier = tenant.inside();

    tenant.patch("spec: {sleep: null}").awaitReady();

    assertThat(earlier.names("configmap", "kept")).containsExactly("configmap/kept");

    assertThat(tenant.read().at("/status/sleep").isMissingNode()).isTrue();
    assertThat(sleeper.wakerSlices()).isEmpty();
    assertThat(tenant.inside().names("flowschema", "kamaji-background")).isEmpty();
    assertThat(
            namespace
                .object("secret/sleepy-admin-kubeconfig")
                .read()
                .path("data")
                .has("background.conf"))
        .isFalse();
    assertThat(namespace.kubectl().secretValue("sleepy-admin-kubeconfig", "admin.conf"))
        .doesNotContain("tls-server-name");
  }

  @Test
  @Order(8)
  void aWakerCanReadNoSecretAndStopNoDeployment() {
    Command waker = SYSTEM.command().with("--as=system:serviceaccount:kamaji-system:kamaji-waker");

    assertThat(waker.attempt("get", "secrets").refusal()).contains("forbidden");
    String scale =
        "{\"apiVersion\": \"autoscaling/v1\", \"kind\": \"Scale\", \"metadata\": {\"name\":"
            + " \"kamaji\", \"namespace\": \"kamaji-system\"}, \"spec\": {\"replicas\": 0}}";
    assertThat(
            waker
                .with(
                    "replace",
                    "--filename=-",
                    "--raw=/apis/apps/v1/namespaces/kamaji-system/deployments/kamaji/scale?dryRun=All")
                .feed(scale)
                .refusal())
        .contains("may only scale a Deployment from 0 to 1");
  }

  @Test
  @Order(9)
  void theFirstPodOfATenantBornAsleepTakesNoClientBeforeItsAdministratorHasRights() {
    newborn.tenant().with("sleep: {startAsleep: true}").create();
    newborn.awaitAsleep();
    Kubectl admin = newborn.tenant().inside();

    // A pause stands in for an operator that is too busy to configure the tenant in time.
    newborn.tenant().patch(PAUSED.formatted("'true'"));
    eventually("its pod is ready, and every request is still held")
        .during(Duration.ofSeconds(5))
        .until(
            () -> {
              assertThat(
                      admin.command().attempt("get", "--raw=/api", "--request-timeout=2s").status())
                  .isNotZero();
              return newborn.tenant().pods().stream().anyMatch(ControlPlaneService::isReady);
            });
    newborn.tenant().patch(PAUSED.formatted("null"));

    assertThat(admin.names("namespaces")).contains("namespace/default");
    eventually("the wakers have left the Service")
        .untilAsserted(() -> assertThat(newborn.wakerSlices()).isEmpty());
    assertThat(admin.names("namespaces")).contains("namespace/default");
  }

  @Test
  @Order(10)
  void oneThatLostItsStatusWhileAsleepStillWakesWithoutTheOperator() {
    Kubectl admin = newborn.tenant().inside();
    newborn.putToSleep();

    // As clusterctl move leaves it: without status, and then no longer paused.
    newborn.tenant().patch(PAUSED.formatted("'true'"));
    namespace
        .kubectl()
        .run("patch", "tcp/newborn", "--subresource=status", "--type=merge", "-p", "status: null");
    newborn.tenant().patch(PAUSED.formatted("null"));
    newborn.awaitAsleep();
    eventually("it has its port again")
        .until(() -> !newborn.tenant().field("/status/sleep/wakerPort").isEmpty());
    newborn.tenant().patch(PAUSED.formatted("'true'"));
    try {
      eventually("it answers")
          .untilAsserted(() -> assertThat(admin.names("namespaces")).contains("namespace/default"));
    } finally {
      newborn.tenant().patch(PAUSED.formatted("null"));
    }
  }
}
