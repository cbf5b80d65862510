package io.kamaji.e2e.takeover;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OpensslCredential;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A release shaped like Kamaji's, in a namespace of its own. Needs {@link WithoutOurRelease}. */
public final class KamajiRelease implements AutoCloseable {
  public static final String CHART = "src/test/resources/takeover/release";
  static final String SINGLE_CHART = "src/test/resources/takeover/single-chart";
  static final String TENANT_CRD = "tenantcontrolplanes.kamaji.clastix.io";
  static final String OUR_IMAGE = "--set=image.repository=localhost/kamaji-java";
  static final List<String> WEBHOOKS =
      List.of(
          "mutatingwebhookconfiguration/kamaji-mutating-webhook-configuration",
          "validatingwebhookconfiguration/kamaji-validating-webhook-configuration");

  final String namespace = "kamaji-" + UUID.randomUUID().toString().substring(0, 8);
  final Kubectl kubectl = MANAGEMENT.in(namespace);
  final Command helm = LocalCluster.onNode("helm").with("--namespace=" + namespace);
  final OldEtcd etcd;

  KamajiRelease(OldEtcd.Mode mode) {
    MANAGEMENT.run("create", "namespace", namespace);
    etcd = new OldEtcd(kubectl, namespace, mode);
  }

  /** Returns once its etcd has auth on. */
  void install(String... flags) {
    boolean single = etcd.mode == OldEtcd.Mode.SINGLE_CHART;
    Command install = helm.with("install", "kamaji", single ? SINGLE_CHART : CHART).with(flags);
    if (etcd.mode == OldEtcd.Mode.SELF_SIGNED) {
      install =
          install.with(
              "--set=kamaji-etcd.certManager.enabled=false",
              "--set=kamaji-etcd.selfSignedCertificates.enabled=true");
    }
    install.run();
    etcd.issueCertificates();
    if (!single) {
      injectWebhookCertificate();
    }
    makeTenantCrdKamajis();
    etcd.awaitMembers();
    etcd.enableAuth();
    kubectl.run("rollout", "status", "deployment/kamaji", "--timeout=3m");
  }

  /** The upgrade to our chart. The tests put tenants of several namespaces on its old etcd. */
  Command upgrade() {
    return helm.with(
        "upgrade",
        "kamaji",
        "deploy/helm/kamaji",
        "--set=kamaji-etcd.datastore.sharedByTrustedParties=true");
  }

  /** Waits until our operator has replaced Kamaji's, answers admission, and reaches the etcd. */
  void awaitOurOperator() {
    kubectl.run("rollout", "status", "deployment/kamaji", "--timeout=5m");
    eventually("our operator alone runs, and leads")
        .untilAsserted(
            () -> {
              List<String> pods =
                  kubectl.names(
                      "pods", "--selector=app.kubernetes.io/component=controller-manager");
              assertThat(pods).hasSize(1);
              JsonNode lease = kubectl.get(JsonNode.class, "lease", "kamaji.clastix.io");
              assertThat("pod/" + lease.at("/spec/holderIdentity").asText())
                  .startsWith(pods.get(0));
            });
    eventually("the webhook answers")
        .untilAsserted(
            () ->
                kubectl.run("create", "--dry-run=server", "-f", "kubernetes/samples/tenant.yaml"));
    MANAGEMENT.run(
        "wait",
        "datastore/default",
        "--for=condition=kamaji.clastix.io/DataStoreAuthEnabled",
        "--timeout=2m");
  }

  @Override
  public void close() {
    helm.run("uninstall", "kamaji", "--ignore-not-found");
    MANAGEMENT.run("replace", "--filename=kubernetes/crds");
    if (!MANAGEMENT.names("datastore", "default").isEmpty()) {
      MANAGEMENT.run(
          "patch", "datastore/default", "--type=merge", "--patch=metadata: {finalizers: null}");
      MANAGEMENT.run("delete", "datastore/default", "--ignore-not-found");
    }
    MANAGEMENT.run("delete", "namespace", namespace, "--timeout=5m");
  }

  /** What cert-manager and its injector do, and the lease as Kamaji leaves it. */
  private void injectWebhookCertificate() {
    OpensslCredential own =
        OpensslCredential.authority(OpensslCredential.ecKey(), "kamaji-webhook-service", 90);
    kubectl
        .create(
            Map.of(
                "apiVersion",
                "v1",
                "kind",
                "Secret",
                "metadata",
                Map.of("name", "kamaji-webhook-server-cert"),
                "stringData",
                own.as("tls")))
        .output();
    String bundle = Base64.getEncoder().encodeToString(own.certificate().getBytes(UTF_8));
    for (String configuration : WEBHOOKS) {
      for (JsonNode hook : MANAGEMENT.get(JsonNode.class, configuration).get("webhooks")) {
        MANAGEMENT.run(
            "patch",
            configuration,
            "--field-manager=cert-manager-cainjector",
            "--patch=webhooks: [{name: %s, clientConfig: {caBundle: %s}}]"
                .formatted(hook.get("name").asText(), bundle));
      }
    }
    kubectl
        .create(
            """
            apiVersion: coordination.k8s.io/v1
            kind: Lease
            metadata: {name: kamaji.clastix.io}
            spec:
              holderIdentity: the-go-operator
              leaseDurationSeconds: 15
              leaseTransitions: 0
              acquireTime: "2020-01-01T00:00:00.000000Z"
              renewTime: "2020-01-01T00:00:00.000000Z"
            """)
        .output();
  }

  /** Kamaji's has a conversion webhook that nothing serves, and no place for conditions. */
  private void makeTenantCrdKamajis() {
    Path patch =
        LocalCluster.scratchFile(
            """
            - op: replace
              path: /spec/conversion
              value:
                strategy: Webhook
                webhook:
                  conversionReviewVersions: [v1]
                  clientConfig:
                    service: {name: kamaji-webhook-service, namespace: %s, path: /convert}
            - {op: add, path: %2$s, value: {type: string}}
            - {op: remove, path: %2$s}
            """
                .formatted(
                    namespace,
                    "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/conditions"));
    MANAGEMENT.run("patch", "crd", TENANT_CRD, "--type=json", "--patch-file=" + patch);
  }
}
