package io.kamaji.it.chart;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The operator issues nothing that would cut the chart's etcd off, or start a second one. */
class BundledEtcdIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private final String etcd = TestHost.uniqueName("etcd");

  @AfterEach
  void stop() {
    SANDBOX.clear();
  }

  @Test
  void onlyANewEtcdIsToldToFormAClusterAndLaterMembersGetACertificate() {
    try (OperatorProcess first = start("--bundled-etcd-replicas=1")) {
      first.daemon.awaitUntil(() -> SANDBOX.secrets.exists(etcd + "-client-certs"));
    }
    assertThat(SANDBOX.configMaps.get(etcd + "-formation").path("data").toString())
        .contains(etcd + "-0=https://", "ETCD_CLIENT_CERT_ALLOWED_HOSTNAME");

    SANDBOX.configMaps.delete(etcd + "-formation");
    SANDBOX.secrets.delete(etcd + "-client-certs");
    OperatorProcess second = start("--bundled-etcd-replicas=3");
    // The last Secret of a pass, so its return shows that the others have been judged.
    second.daemon.awaitUntil(() -> SANDBOX.secrets.exists(etcd + "-client-certs"));

    assertThat(SANDBOX.configMaps.get(etcd + "-formation").path("data"))
        .isEqualTo(Manifests.yaml("{FORMING_CLUSTER: ''}"));
    for (String secret : List.of("-server-certs", "-peer-certs")) {
      assertThat(Certificates.hosts(Certificates.in(SANDBOX.secret(etcd + secret), "tls")))
          .anyMatch(host -> host.startsWith(etcd + "-2."));
    }
  }

  @Test
  void anEtcdWhoseSecretsWerePrunedGetsANewCaOnlyOnRequest() {
    HostPort member =
        new HostPort("%s-0.%1$s.%s.svc.cluster.local".formatted(etcd, SANDBOX.namespace), 2379);
    Resources.DATASTORES.create(
        Manifests.dataStore(etcd, SANDBOX.namespace, etcd + "-ca", List.of(member)));
    SANDBOX.create(
        Manifests.merged(Manifests.tenant("old", "{dataStore: " + etcd + "}"), TestTenant.PAUSE));
    SANDBOX.tenants.patch(
        "old/status",
        "{status: {storage: {dataStoreName: %s, setup: {schema: old, user: old}}}}"
            .formatted(etcd));
    Resources sets = SANDBOX.in("/apis/apps/v1", "statefulsets");
    sets.create(
        Manifests.yaml(
            """
            metadata: {name: %s}
            spec:
              selector: {matchLabels: {a: b}}
              template: {metadata: {labels: {a: b}}, spec: {containers: [{name: etcd, image: etcd}]}}
            """
                .formatted(etcd)));
    sets.patch(etcd + "/status", "{status: {replicas: 1, readyReplicas: 1}}");

    OperatorProcess operator = start();

    awaitRefusal(operator, "its members are running");
    sets.patch(etcd + "/status", "{status: {replicas: 0, readyReplicas: 0}}");
    awaitRefusal(operator, "tenant " + SANDBOX.namespace + "/old");

    SANDBOX.secrets.create(
        Manifests.merged(
            Manifests.secret(etcd + "-ca", SecretData.EMPTY),
            "{metadata: {annotations: {certs.kamaji.clastix.io/rotate: ''}}}"));
    eventually(() -> assertThat(SANDBOX.secret(etcd + "-ca").has("tls.key")).isTrue());
  }

  private void awaitRefusal(OperatorProcess operator, String cause) {
    operator.daemon.awaitUntil(
        () -> operator.daemon.log().contains(cause) || SANDBOX.secrets.exists(etcd + "-ca"));
    assertThat(SANDBOX.secrets.exists(etcd + "-ca")).isFalse();
  }

  private OperatorProcess start(String... flags) {
    return SANDBOX.start(
        Stream.concat(Stream.of("--leader-elect=false", "--bundled-etcd=" + etcd), Stream.of(flags))
            .toArray(String[]::new));
  }
}
