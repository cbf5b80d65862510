package io.kamaji.e2e.fleet;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Seaweed;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The sample's class, named after the namespace, with a real bucket and a real metrics-server as
 * its add-on. Register it after the namespace.
 */
public final class ProductionClass implements BeforeAllCallback, AfterAllCallback {
  /** What the local cluster needs. Its workers cannot set the size of their conntrack table. */
  private static final String LOCAL =
      """
      metadata: {name: %1$s, annotations: null}
      spec:
        namespaceSelector: {matchLabels: {fleet: null, kubernetes.io/metadata.name: %1$s}}
        template:
          controlPlane: {deployment: {replicas: 1}}
          backup: {location: %1$s}
          dataStoreDeletionPolicy: Delete
          addons:
            kubeProxy: {configurationJSONPatches: [{op: replace, path: /conntrack/maxPerCore, value: 0}]}
            manifests: [{name: metrics-server, namespace: %1$s, configMap: metrics-server}]
      """;

  private final TenantNamespace namespace;
  private Seaweed s3;

  public ProductionClass(TenantNamespace namespace) {
    this.namespace = namespace;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    s3 = new Seaweed(LocalCluster.NODE_ADDRESS);
    Kubectl host = namespace.kubectl();
    host.run(
        "create",
        "secret",
        "generic",
        "s3",
        "--from-literal=AWS_ACCESS_KEY_ID=" + Seaweed.ACCESS_KEY,
        "--from-literal=AWS_SECRET_ACCESS_KEY=" + Seaweed.SECRET_KEY);
    host.run(
        "create",
        "configmap",
        "metrics-server",
        "--from-file=src/test/resources/e2e/metrics-server.yaml");
    host.create(s3.location(namespace.name(), namespace.name())).output();
    JsonNode sample =
        Manifests.yaml(TestHost.read(Path.of("kubernetes/samples/tenant-class.yaml")));
    host.create(Manifests.merged(sample, LOCAL.formatted(namespace.name()))).output();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    Kubectl host = namespace.kubectl();
    try {
      host.run("delete", "tcp", "--all", "--timeout=3m");
      eventually("the class is unused")
          .untilAsserted(
              () ->
                  host.run(
                      "delete",
                      "tenantclass,backuplocation",
                      namespace.name(),
                      "--ignore-not-found"));
    } finally {
      s3.close();
    }
  }

  /** Checks a Ready tenant of the class. */
  public void assertEncryptedAuditedAndBackedUp(String name) {
    Tenant tenant = namespace.tenant(name);
    tenant.inside().run("create", "secret", "generic", "login", "--from-literal=password=hunter2");

    String key = "/" + tenant.field("/status/storage/setup/schema") + "/secrets/default/login";
    assertThat(BundledEtcd.asRoot().etcdctl().run("get", key, "--write-out=fields"))
        .contains("k8s:enc:")
        .doesNotContain("hunter2");
    eventually("the write is audited")
        .untilAsserted(() -> assertThat(auditLog(name)).contains("\"name\":\"login\""));
    tenant.awaitTrue("BackupScheduled");
    ApiObject schedule = namespace.object("tenantbackupschedule/" + name + "-class-backup");
    schedule.patchStatus("{lastScheduled: '2001-01-01T00:00:00Z'}");
    schedule.awaitField("/status/lastCompleted");
  }

  String auditLog(String tenant) {
    return namespace.kubectl().run("logs", "deployment/" + tenant, "--container=kube-apiserver");
  }

  public static void awaitNodeMetrics(Tenant tenant) {
    Kubectl inside = tenant.inside();
    eventually("kubectl top works")
        .untilAsserted(
            () -> assertThat(inside.run("top", "nodes")).containsPattern(Worker.NAME + " +\\d+m"));
    tenant.awaitTrue("AddonsReady");
  }
}
