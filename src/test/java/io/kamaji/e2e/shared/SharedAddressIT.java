package io.kamaji.e2e.shared;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import io.kamaji.value.Kubeconfig;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Three tenants behind one port, two of them with a worker that can reach nothing else. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SharedAddressIT {
  @Order(1)
  @RegisterExtension
  static final Traefik traefik = new Traefik();

  @Order(2)
  @RegisterExtension
  static final TenantNamespace red = new TenantNamespace().deletingTenantsFirst();

  @Order(3)
  @RegisterExtension
  static final TenantNamespace blue = new TenantNamespace().deletingTenantsFirst();

  @Order(4)
  @RegisterExtension
  static final Worker redWorker = new Worker(8);

  @Order(5)
  @RegisterExtension
  static final Worker blueWorker = new Worker(9);

  private static final Duration IDLE = Duration.ofMinutes(10);
  private static final String RED_HOST = "same." + red.name() + ".k8s.test";
  private static final String BLUE_HOST = "same." + blue.name() + ".k8s.test";
  private static final String WATCH =
      "/api/v1/namespaces/default/configmaps?watch=1&timeoutSeconds=3000&labelSelector=late";

  private static final Tenant first = Traefik.leanTenant(red, "same");
  private static final Tenant second = Traefik.leanTenant(blue, "same");
  private static final Tenant sleeper = Traefik.leanTenant(blue, "sleepy");
  private static ClientPod redPod;
  private static ClientPod bluePod;
  private static Instant idleSince;

  @BeforeAll
  static void joinTwoWorkers() {
    Traefik.closeFirewall();
    redPod = startWithWorker(first, redWorker);

    // These stay idle while the other tests run. The second dials the Gateway without the agent.
    String idle = "%s --http1.1 --no-keepalive -N %s '%s' >/%s 2>&1 &";
    redPod.shell(
        idle.formatted(
                ClientPod.CURL, ClientPod.TOKEN, "https://kubernetes.default" + WATCH, "tunnelled")
            + idle.formatted(
                ClientPod.CURL, ClientPod.TOKEN, "https://" + RED_HOST + WATCH, "direct"));
    idleSince = Instant.now();

    bluePod = startWithWorker(second, blueWorker);
    sleeper.with("sleep: {}").create().awaitReady();
  }

  private static ClientPod startWithWorker(Tenant tenant, Worker worker) {
    worker.join(tenant.withAddons().with("addons: {konnectivity: {}}").create().awaitReady());
    return ClientPod.start(Traefik.inside(tenant));
  }

  @Test
  @Order(1)
  void noTenantHasAnAddressOfItsOwnAndWorkersReachNothingElse() {
    for (TenantNamespace namespace : List.of(red, blue)) {
      assertThat(namespace.kubectl().run("get", "services"))
          .doesNotContain("LoadBalancer", "NodePort");
    }
    assertThat(first.field("/status/controlPlaneEndpoint")).isEqualTo(RED_HOST + ":443");
    first.awaitTrue("SharedAddressReady");

    Command dial = LocalCluster.script("enter").with("worker8", "curl", "-ksS", "-m", "2");
    assertThat(dial.run("https://" + RED_HOST + "/livez")).isEqualTo("ok");
    for (String other : List.of(first.clusterIp(), LocalCluster.NODE_ADDRESS)) {
      assertThat(dial.attempt("https://" + other + ":6443/livez").refusal()).contains("time");
    }
  }

  @Test
  @Order(2)
  void logsWorkAndAPodSignsInWithItsTokenOrACertificate() {
    for (ClientPod pod : List.of(redPod, bluePod)) {
      assertThat(pod.inside().run("logs", "client")).isEqualTo("hi\n");
      assertThat(whoIs(pod, ClientPod.TOKEN, "kubernetes.default"))
          .contains("system:serviceaccount:default:default");
    }
    Kubeconfig admin =
        Kubeconfig.parse(red.kubectl().secretValue("same-admin-kubeconfig", "admin.conf"))
            .orElseThrow();
    redPod.write("/admin.pem", admin.certificate() + admin.key());

    assertThat(whoIs(redPod, "--cert /admin.pem", "kubernetes.default"))
        .contains("kubernetes-admin");
  }

  @Test
  @Order(3)
  void oneTenantsCredentialsAreNothingToAnother() {
    assertThat(whoIs(redPod, "-k " + ClientPod.TOKEN, BLUE_HOST)).contains("Unauthorized");
    assertThat(whoIs(redPod, "-k --cert /admin.pem", BLUE_HOST)).contains("Unauthorized");
    assertThat(redPod.shell(ClientPod.CURL + " https://" + BLUE_HOST + "/livez 2>&1 || true"))
        .contains("certificate");
    // Each agent leads to its own tenant, though both listen at the same address.
    assertThat(
            bluePod.shell(
                ClientPod.CURL
                    + " "
                    + ClientPod.TOKEN
                    + " https://kubernetes.default/api/v1/namespaces/default/pods"))
        .contains("worker9")
        .doesNotContain("worker8");
  }

  @Test
  @Order(4)
  void noOtherNamespaceCanClaimATenantsNames() {
    for (String host :
        List.of(RED_HOST, "tunnel." + RED_HOST, "future." + red.name() + ".k8s.test")) {
      assertThat(
              blue.tenant("thief")
                  .with(
                      "controlPlane: {gateway: {hostname: %s, parentRefs: [{name: shared, namespace: gateways}]}}"
                          .formatted(host))
                  .attemptCreate()
                  .refusal())
          .contains("spec.controlPlane.gateway.hostname", blue.name());
      assertThat(blue.kubectl().create(route(host)).refusal())
          .contains("may only use names that end in ." + blue.name());
    }
    assertThat(blue.kubectl().create(route("*.k8s.test")).refusal()).contains("may only use names");
    assertThat(blue.kubectl().create(route("*.test")).refusal()).contains("wildcard");
    String forDns =
        "--annotation=external-dns.alpha.kubernetes.io/hostname=a.example, " + RED_HOST + ".";
    assertThat(
            blue.kubectl()
                .command()
                .attempt("create", "ingress", "thief", "--rule=a.example/=same:6443", forDns)
                .refusal())
        .contains("may only use names");
    assertThat(
            blue.kubectl()
                .command()
                .attempt("create", "ingress", "thief", "--rule=" + RED_HOST + "/=same:6443")
                .refusal())
        .contains("may only use names");
    blue.kubectl().create(route("own." + blue.name() + ".k8s.test")).output();
  }

  @Test
  @Order(5)
  void aSleepingTenantWakesThroughTheGateway() {
    Plugin.in(blue).run("sleep", "sleepy", "--timeout=3m");
    eventually("its pod is gone").until(() -> sleeper.pods().isEmpty());

    assertThat(Traefik.inside(sleeper).names("namespaces")).contains("namespace/default");
    blue.object("tcp/sleepy").awaitField("/status/sleep/lastWake/cause", "Request");
  }

  @Test
  @Order(6)
  void podsKeepTheirWayThroughARotationOfTheCa() {
    Kubectl system = bluePod.inside().in("kube-system");
    List<String> agents = system.names("pods", "--selector=k8s-app=kamaji-tunnel");

    Plugin.in(blue).run("rotate", "ca", "same", "--timeout=0");
    second.awaitFalse("CARotated", "WaitingForWorkers");

    new ClientPod(Traefik.inside(second)).awaitApi();
    assertThat(system.names("pods", "--selector=k8s-app=kamaji-tunnel"))
        .hasSize(1)
        .isEqualTo(agents);
  }

  @Test
  @Order(7)
  void statusNamesAnAgentThatCannotRun() {
    second
        .patch("spec: {controlPlane: {sharedAddress: {agentImage: localhost/missing:1}}}")
        .awaitReady();
    Traefik.inside(second)
        .in("kube-system")
        .run("delete", "pods", "--selector=k8s-app=kamaji-tunnel", "--now");
    assertThat(second.awaitFalse("SharedAddressReady", "AgentsNotReady"))
        .contains("on 0 of 1 Nodes");

    second.patch("spec: {controlPlane: {sharedAddress: {agentImage: null}}}");
    second.awaitTrue("SharedAddressReady");
  }

  @Test
  @Order(8)
  void podsAreToldWhenWatchesExpire() {
    // No exec works meanwhile, so the pod keeps asking by itself.
    String ask =
        ClientPod.CURL + " -m 3 'https://kubernetes.default" + WATCH + "&resourceVersion=5'";
    ClientPod pod = new ClientPod(Traefik.inside(second));
    pod.awaitApi();
    pod.shell("(until " + ask + " | grep 410 >/told; do sleep 2; done) >/dev/null 2>&1 &");

    blue.kubectl().run("annotate", "tcp/same", "kamaji.clastix.io/expire-watches=now");

    second.awaitFalse("ControlPlaneReady", "ExpiringWatches");
    eventually("the pod has been told")
        .atMost(Duration.ofMinutes(6))
        .untilAsserted(() -> assertThat(pod.shell("cat /told")).contains("410"));
  }

  @Test
  @Order(9)
  void anIdleWatchOutlivesAHopThatForgetsOthers() {
    eventually("the watches have been idle for long")
        .atMost(IDLE.plusMinutes(1))
        .until(() -> Instant.now().isAfter(idleSince.plus(IDLE)));
    assertThat(redPod.shell("cat /tunnelled")).isEmpty();

    redPod
        .inside()
        .apply("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: news, labels: {late: 'yes'}}");

    eventually("the watch reports it")
        .untilAsserted(() -> assertThat(redPod.shell("cat /tunnelled")).contains("ADDED", "news"));
    assertThat(redPod.shell("cat /direct")).doesNotContain("ADDED");
  }

  private static String whoIs(ClientPod pod, String credentials, String host) {
    return pod.shell(
        "%s %s -H 'Content-Type: application/json' -d {} https://%s/apis/authentication.k8s.io/v1/selfsubjectreviews"
            .formatted(ClientPod.CURL, credentials, host));
  }

  private static String route(String host) {
    return """
    apiVersion: gateway.networking.k8s.io/v1
    kind: TLSRoute
    metadata: {name: thief}
    spec:
      parentRefs: [{name: shared, namespace: gateways}]
      hostnames: ['%s']
      rules: [{backendRefs: [{name: same, port: 6443}]}]
    """
        .formatted(host);
  }
}
