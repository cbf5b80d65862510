package io.kamaji.it.certificates;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.pki.Pem;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tokens, as a real API server and controller manager judge and issue them. */
class ServiceAccountRotationIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final Etcd STORE = Etcd.shared(Etcd.CURRENT);
  private static final String CONDITION = "ServiceAccountKeyRotated";
  private static final String KEYS = "sa-certificate";
  private static final String DEFAULT = "/api/v1/namespaces/default/";

  private final TestTenant tenant =
      SANDBOX.create(
          Manifests.tenant(
              TestHost.uniqueName("tokens"),
              "{addons: {kubeProxy: {}}, " + TenantApiServer.networkProfile() + "}"));

  @Test
  void oldTokensWorkUntilTheUserFinishesAndNoPodHoldsOne() {
    String bound;
    String legacy;
    roll();
    try (TenantApiServer api = new TenantApiServer(tenant, STORE);
        Daemon unused = startTokenController()) {
      legacy = addAccountWithTokenSecret(api);
      bound = requestToken(api);
      addPod(api, "holder", "");
      addPod(api, "tokenless", "automountServiceAccountToken: false,");
    }
    String oldKey = tenant.secret(KEYS).text("sa.key");

    plugin("--timeout=0").text();
    awaitPhase("Trusting");
    assertThat(tenant.secret(KEYS).text("sa.key")).isEqualTo(oldKey);
    assertThat(Pem.publicKeys(tenant.secret(KEYS).text("sa.pub"))).hasSize(2);
    tenant.finishRollout();
    awaitPhase("Issuing");
    tenant.patch("{spec: {writePermissions: {blockUpdate: true}}}");

    String newBound;
    try (TenantApiServer api = new TenantApiServer(tenant, STORE);
        Daemon unused = startTokenController()) {
      JsonNode pods = template();
      tenant.finishRollout();
      assertThat(plugin().stderr())
          .contains("WaitingForPods", "(1): default/holder.", "run this command with --finish");
      assertThat(template()).as("noting the time needs no rollout").isEqualTo(pods);
      eventually(() -> assertThat(markOfKubeProxy(api)).isEqualTo(rotatedTo()));
      newBound = requestToken(api);

      order("finish");
      SANDBOX.awaitEarlierPasses();
      assertThat(awaitReason("WaitingForPods")).contains("default/holder");
      assertThat(List.of(bound, legacy, newBound)).allMatch(token -> accepts(api, token));

      api.http
          .send("DELETE", DEFAULT + "pods/holder?gracePeriodSeconds=0", "application/json", "")
          .accepted();
      order("start");
      assertThat(awaitReason("WaitingForConfirmation")).contains("(1): default/legacy.");
      assertThat(accepts(api, legacy)).isTrue();
      eventually(() -> assertThat(api.blocksUpdateOf(DEFAULT + "secrets/legacy")).isTrue());

      plugin("--finish", "--timeout=0").text();
      awaitPhase("");
      assertThat(tokenInSecret(api)).isNotEmpty().isNotEqualTo(legacy);
      awaitReason("Retiring");
    }

    try (TenantApiServer api = new TenantApiServer(tenant, STORE)) {
      tenant.finishRollout();
      assertThat(awaitReason("Rotated")).contains(rotatedTo());
      assertThat(List.of(bound, legacy)).noneMatch(token -> accepts(api, token));
      assertThat(List.of(newBound, tokenInSecret(api))).allMatch(token -> accepts(api, token));
    }
  }

  @Test
  @Tag("slow")
  void aLeakedKeyGoesAtOnceAndWhatItSignedIsReplaced() {
    String legacy;
    roll();
    try (TenantApiServer api = new TenantApiServer(tenant, STORE);
        Daemon unused = startTokenController()) {
      legacy = addAccountWithTokenSecret(api);
    }

    tenant.rotate(KEYS);
    awaitPhase("Issuing");

    try (TenantApiServer api = new TenantApiServer(tenant, STORE)) {
      assertThat(accepts(api, legacy)).isFalse();
      tenant.finishRollout();
      assertThat(awaitReason("Reissuing")).contains("default/legacy");
      try (Daemon unused = startTokenController()) {
        awaitReason("Rotated");
        assertThat(accepts(api, tokenInSecret(api))).isTrue();
        eventually(() -> assertThat(markOfKubeProxy(api)).isEqualTo(rotatedTo()));

        // As a restore does: older data comes back, and the pods are started again.
        new Resources(api.http, DEFAULT + "secrets")
            .patch("legacy", Manifests.dataPatch(SecretData.EMPTY.with("token", legacy)));
        tenant.patch("{spec: {controlPlane: {deployment: {replicas: 2}}}}");
        SANDBOX.deployments.awaitHolding(tenant.name(), "{spec: {replicas: 2}}");
        tenant.finishRollout();
        eventually(() -> assertThat(accepts(api, tokenInSecret(api))).isTrue());
      }
    }
  }

  @Test
  void aSleepingTenantKeepsBothKeysAndAKeyThatIsPutBackIsNeverDropped() {
    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 0}}}}");
    tenant.awaitWaiting("Sleeping");
    SecretData before = tenant.secret(KEYS);
    order("begin");
    awaitReason("InvalidAnnotation");

    order("start");
    awaitPhase("Trusting");
    order("force-finish");
    tenant.finishRollout();
    awaitPhase("Issuing");
    tenant.finishRollout();
    awaitReason("Sleeping");

    SANDBOX.secrets.patch(
        tenant.name() + "-" + KEYS,
        Manifests.dataPatch(SecretData.EMPTY.with("sa.key", before.text("sa.key"))));
    awaitReason("KeyPutBack");
    assertThat(Pem.publicKeys(tenant.secret(KEYS).text("sa.pub"))).hasSize(2);
  }

  private void roll() {
    tenant.awaitSettled();
    tenant.finishRollout();
  }

  private void order(String word) {
    tenant.patch(
        "{metadata: {annotations: {%s: %s}}}"
            .formatted(Annotations.ROTATE_SERVICE_ACCOUNT_KEY, word));
  }

  private CommandResult plugin(String... flags) {
    return SANDBOX.plugin(
        Stream.concat(Stream.of("rotate", "service-account-key", tenant.name()), Stream.of(flags))
            .toArray(String[]::new));
  }

  /** Waits until the Secret is in this phase and the Deployment has followed it. */
  private void awaitPhase(String phase) {
    eventually(
        () -> {
          SecretData keys = tenant.secret(KEYS);
          assertThat(keys.text("rotation")).isEqualTo(phase);
          assertThat(template().toString())
              .contains(
                  SecretData.checksumOfText(
                      Map.of("sa.key", keys.text("sa.key"), "sa.pub", keys.text("sa.pub"))));
        });
  }

  private String awaitReason(String reason) {
    return SANDBOX
        .tenants
        .awaitCondition(tenant.name(), CONDITION, reason)
        .path("message")
        .asText();
  }

  private JsonNode template() {
    return SANDBOX.deployments.get(tenant.name()).at("/spec/template");
  }

  private String rotatedTo() {
    return tenant.secret(KEYS).text("rotated-to");
  }

  private Daemon startTokenController() {
    String kubeconfig =
        tenant.secret("controller-manager-kubeconfig").text("controller-manager.conf");
    return new Daemon(
        "tenant-controller-manager",
        List.of(
            TestHost.tool("kube-controller-manager"),
            "--kubeconfig=" + TestHost.file(kubeconfig),
            "--controllers=serviceaccount-token",
            "--use-service-account-credentials",
            "--leader-elect=false",
            "--secure-port=0",
            "--service-account-private-key-file="
                + TestHost.file(tenant.secret(KEYS).text("sa.key"))),
        Map.of());
  }

  private static String addAccountWithTokenSecret(TenantApiServer api) {
    eventually(() -> api.http.get("/api/v1/namespaces/default").accepted());
    new Resources(api.http, DEFAULT + "serviceaccounts")
        .create(Manifests.yaml("{metadata: {name: default}}"));
    new Resources(api.http, DEFAULT + "secrets")
        .create(
            Manifests.yaml(
                """
                metadata: {name: legacy, annotations: {kubernetes.io/service-account.name: default}}
                type: kubernetes.io/service-account-token
                """));
    eventually(() -> assertThat(tokenInSecret(api)).isNotEmpty());
    return tokenInSecret(api);
  }

  private static void addPod(TenantApiServer api, String name, String fields) {
    new Resources(api.http, DEFAULT + "pods")
        .create(
            Manifests.yaml(
                "{metadata: {name: %s}, spec: {%s nodeName: a, containers: [{name: a, image: a}]}}"
                    .formatted(name, fields)));
  }

  private static String requestToken(TenantApiServer api) {
    return new Resources(api.http, DEFAULT + "serviceaccounts/default/token")
        .create(Manifests.yaml("{spec: {}}"))
        .at("/status/token")
        .asText();
  }

  private static String tokenInSecret(TenantApiServer api) {
    return Manifests.dataOf(api.http.get(DEFAULT + "secrets/legacy").accepted()).text("token");
  }

  private static String markOfKubeProxy(TenantApiServer api) {
    return api.http
        .get("/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy")
        .accepted()
        .at("/spec/template/metadata/annotations")
        .path(Annotations.SERVICE_ACCOUNT_KEY)
        .asText();
  }

  private static boolean accepts(TenantApiServer api, String token) {
    return new Http(api.http.client(), api.http.url(), Map.of("Authorization", "Bearer " + token))
        .get("/api")
        .isSuccess();
  }
}
