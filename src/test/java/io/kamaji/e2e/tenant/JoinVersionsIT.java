package io.kamaji.e2e.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real worker at the oldest and the newest Kubernetes that the local cluster can install. */
@Tag("slow")
class JoinVersionsIT {
  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();
  private final Worker worker = new Worker();

  @AfterEach
  void removeWorker() {
    worker.remove();
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1.29.4", "v1.34.3", "v1.37.3"})
  void aWorkerJoinsAndRunsAPodThatUsesDns(String version) {
    Tenant tenant =
        namespace
            .tenant(version.replace('.', '-'))
            .withAddons()
            .with("kubernetes: {version: " + version + "}")
            .with("controlPlane: {service: {serviceType: LoadBalancer}}")
            .create()
            .awaitReady();
    Kubectl inside = tenant.inside();

    worker.join(tenant);
    inside.run("apply", "--filename=hack/cluster/hello.yaml");
    inside.run("wait", "pod/hello", "--for=condition=Ready", "--timeout=3m");

    assertThat(inside.run("get", "nodes", "--output=jsonpath={..kubeletVersion}"))
        .isEqualTo(version);
    assertThat(inside.run("logs", "hello")).contains("kubernetes.default is 10.97.0.1");
    assertThat(inside.run("exec", "hello", "--", "hostname")).isEqualTo("hello\n");
    tenant.delete();
  }
}
