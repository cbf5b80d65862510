package io.kamaji.e2e.sleep;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.util.List;

/** A tenant that may sleep, as its user sees it. */
record SleepingTenant(TenantNamespace namespace, String name) {
  Tenant tenant() {
    return namespace.tenant(name);
  }

  /** Returns the cause, once the pods are gone. */
  String awaitAsleep() {
    eventually(name + " is asleep")
        .untilAsserted(
            () -> {
              assertThat(tenant().field("/status/sleep/phase")).isEqualTo("Asleep");
              assertThat(tenant().field("/status/kubernetesResources/version/status"))
                  .isEqualTo("Sleeping");
              assertThat(tenant().pods()).isEmpty();
            });
    return tenant().field("/status/sleep/cause");
  }

  /** Returns what woke it. */
  String awaitAwake() {
    namespace.object("tcp/" + name).awaitField("/status/sleep/phase", "Awake");
    return tenant().field("/status/sleep/lastWake/cause");
  }

  void putToSleep() {
    Plugin.in(namespace).run("sleep", name, "--timeout=3m");
    assertThat(awaitAsleep()).isEqualTo("Command");
  }

  Kubectl as(String entry) {
    return Kubectl.of(namespace.kubectl().secretFile(name + "-admin-kubeconfig", entry));
  }

  /** The Deployment's generation, which rises if anything starts a pod, even for a moment. */
  String generation() {
    return namespace.object("deployment/" + name).field("/metadata/generation");
  }

  List<String> wakerSlices() {
    return namespace
        .kubectl()
        .names(
            "endpointslices",
            "--selector=kamaji.clastix.io/component=waker-endpoints,kamaji.clastix.io/name="
                + name);
  }
}
