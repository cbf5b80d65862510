package io.kamaji.it.certificates;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.accidents.Operation;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Pem;
import io.kamaji.value.HostPort;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A CA that a tenant has given up opens nothing in its control plane. */
class CaRetirementIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final Etcd STORE = Etcd.shared(Etcd.CURRENT);
  private static final Resources PODS = SANDBOX.in("/api/v1", "pods");
  private static final String SHARED = "extension-apiserver-authentication";
  private static final String CLIENT_CAS = "client-ca-file";
  private static final String CONDITION = "CARotated";

  @BeforeAll
  static void letPodsBeCreated() {
    SANDBOX.in("/api/v1", "serviceaccounts").create(Manifests.yaml("{metadata: {name: default}}"));
  }

  @Test
  void aRotationEndsOnlyWhenNoPodAndNoConfigMapHasTheOldCa() {
    TestTenant tenant = serving();
    try (TenantApiServer old = new TenantApiServer(tenant, STORE)) {
      awaitShared(old);
      tenant.patch("{metadata: {annotations: {kamaji.clastix.io/rotate-ca: start}}}");
      awaitPhase(tenant, "Trusting");
      ObjectNode published =
          Manifests.merged(Json.object(), "{metadata: {name: kube-root-ca.crt}}");
      published.putObject("data").put("ca.crt", tenant.secret("ca").text("ca.crt"));
      configMaps(old).create(published);
      tenant.patch("{metadata: {annotations: {kamaji.clastix.io/rotate-ca: force-finish}}}");
      tenant.finishRollout();
      awaitPhase(tenant, "Issuing");
    }
    tenant.finishRollout();
    awaitPhase(tenant, "Serving");
    String pod = addPod(tenant);
    tenant.finishRollout();
    awaitPhase(tenant, "");

    try (TenantApiServer api = new TenantApiServer(tenant, STORE)) {
      PODS.delete(pod);
      tenant.finishRollout();
      eventually(() -> assertThat(tenant.hasSeenRollout()).isTrue());
      assertThat(Manifests.condition(tenant.get(), CONDITION).path("status").asText())
          .isEqualTo("False");
      eventually(() -> assertThat(trusted(api, CLIENT_CAS)).hasSize(2));

      PODS.erase(pod);

      SANDBOX.tenants.awaitCondition(tenant.name(), CONDITION, "Rotated");
      assertThat(trusted(api, CLIENT_CAS)).containsExactly(clusterCa(tenant).certificate());
    }
  }

  @Test
  void theHolderOfLeakedCasIsTurnedAwayByTheScheduler() {
    TestTenant tenant = serving();
    Credential leaked = clusterCa(tenant);
    Credential leakedProxy = frontProxyCa(tenant);
    try (TenantApiServer old = new TenantApiServer(tenant, STORE)) {
      awaitShared(old);
    }
    tenant.rotate("ca");
    tenant.rotate("front-proxy-ca-certificate");
    eventually(
        () -> {
          assertThat(tenant.secrets()).noneMatch(Operation::awaitsRotation);
          awaitApplied(tenant, "ca", "front-proxy-ca-certificate");
        });

    HostPort address = TestHost.freeAddress();
    try (TenantApiServer api = new TenantApiServer(tenant, STORE);
        Daemon scheduler = startScheduler(tenant, address)) {
      scheduler.awaitUntil(
          () ->
              asAdministrator(address, clusterCa(tenant)) == 200
                  && asFrontProxy(address, frontProxyCa(tenant)) == 200);
      assertThat(asAdministrator(address, leaked)).isEqualTo(200);
      assertThat(asFrontProxy(address, leakedProxy)).isEqualTo(200);

      tenant.finishRollout();

      eventually(
          () -> {
            assertThat(asAdministrator(address, leaked)).isIn(401, 403);
            assertThat(asFrontProxy(address, leakedProxy)).isIn(401, 403);
          });
      assertThat(asAdministrator(address, clusterCa(tenant))).isEqualTo(200);
      assertThat(asFrontProxy(address, frontProxyCa(tenant))).isEqualTo(200);
      SANDBOX.tenants.awaitCondition(tenant.name(), CONDITION, "Rotated");
      assertThat(trusted(api, "requestheader-client-ca-file"))
          .containsExactly(frontProxyCa(tenant).certificate());
    }
  }

  /** As in a restored copy, whose data holds the CA of its original. */
  @Test
  void aCaThatCameWithTheDataIsDroppedWithoutAnyRotation() {
    TestTenant tenant = SANDBOX.create(manifest());
    tenant.awaitSettled();
    try (TenantApiServer api = new TenantApiServer(tenant, STORE)) {
      awaitShared(api);
      ObjectNode patch = Json.object();
      patch
          .putObject("data")
          .put(CLIENT_CAS, Certificates.issuer().authority("kubernetes").certificatePem());
      configMaps(api).patch(SHARED, patch);
      eventually(() -> assertThat(trusted(api, CLIENT_CAS)).hasSize(2));

      tenant.finishRollout();

      eventually(
          () -> {
            assertThat(trusted(api, CLIENT_CAS)).containsExactly(clusterCa(tenant).certificate());
            assertThat(Manifests.condition(tenant.get(), CONDITION).has("status")).isFalse();
          });
    }
  }

  private static JsonNode manifest() {
    return Manifests.tenant(
        TestHost.uniqueName("retiring"), "{" + TenantApiServer.networkProfile() + "}");
  }

  private static TestTenant serving() {
    TestTenant tenant = SANDBOX.create(manifest());
    tenant.awaitSettled();
    tenant.finishRollout();
    eventually(() -> assertThat(tenant.hasSeenRollout()).isTrue());
    return tenant;
  }

  /** Waits until the CA's Secret is in this phase and the Deployment has followed it. */
  private static void awaitPhase(TestTenant tenant, String phase) {
    eventually(() -> assertThat(tenant.secret("ca").text("rotation")).isEqualTo(phase));
    awaitApplied(tenant, "ca");
  }

  private static void awaitApplied(TestTenant tenant, String... secrets) {
    for (String secret : secrets) {
      eventually(
          () ->
              assertThat(SANDBOX.deployments.get(tenant.name()).toString())
                  .contains(tenant.secret(secret).checksum()));
    }
  }

  /** A pod of the present template, which stays as a terminating one until it is erased. */
  private static String addPod(TestTenant tenant) {
    ObjectNode pod =
        Manifests.merged(
            Json.object(),
            "{metadata: {name: %s-pod, finalizers: [example.com/stopping]}, spec: {containers: [{name: a, image: a}]}}"
                .formatted(tenant.name()));
    pod.withObject("/metadata")
        .set("labels", SANDBOX.deployments.get(tenant.name()).at("/spec/template/metadata/labels"));
    return Manifests.nameOf(PODS.create(pod));
  }

  private static Daemon startScheduler(TestTenant tenant, HostPort address) {
    Credential serving = Certificates.loopbackServer(ApiServer.CA);
    String kubeconfig =
        TestHost.file(tenant.secret("scheduler-kubeconfig").text("scheduler.conf")).toString();
    return new Daemon(
        "tenant-scheduler",
        List.of(
            TestHost.tool("kube-scheduler"),
            "--kubeconfig=" + kubeconfig,
            "--authentication-kubeconfig=" + kubeconfig,
            "--authorization-kubeconfig=" + kubeconfig,
            "--leader-elect=false",
            "--bind-address=" + address.host(),
            "--secure-port=" + address.port(),
            "--tls-cert-file=" + TestHost.file(serving.certificatePem()),
            "--tls-private-key-file=" + TestHost.file(serving.keyPem())),
        Map.of());
  }

  private static int asAdministrator(HostPort scheduler, Credential ca) {
    return metrics(scheduler, Certificates.client(ca, "admin", "system:masters"), Map.of());
  }

  private static int asFrontProxy(HostPort scheduler, Credential ca) {
    return metrics(
        scheduler,
        Certificates.client(ca, "front-proxy-client"),
        Map.of("X-Remote-User", "admin", "X-Remote-Group", "system:masters"));
  }

  private static int metrics(HostPort scheduler, Credential client, Map<String, String> headers) {
    return Http.signedIn(scheduler, ApiServer.CA.certificate(), client, headers)
        .get("/metrics")
        .code();
  }

  private static void awaitShared(TenantApiServer api) {
    eventually(() -> assertThat(configMaps(api).exists(SHARED)).isTrue());
  }

  private static List<X509Certificate> trusted(TenantApiServer api, String entry) {
    return Pem.certificates(configMaps(api).get(SHARED).path("data").path(entry).asText());
  }

  private static Resources configMaps(TenantApiServer api) {
    return new Resources(api.http, "/api/v1/namespaces/kube-system/configmaps");
  }

  private static Credential clusterCa(TestTenant tenant) {
    return Certificates.in(tenant.secret("ca"), "ca");
  }

  private static Credential frontProxyCa(TestTenant tenant) {
    return Certificates.in(tenant.secret("front-proxy-ca-certificate"), "front-proxy-ca");
  }
}
