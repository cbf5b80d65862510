package io.kamaji.it.support.tenant;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;

/** Writes what a tenant's operator would, for a tenant that has neither an operator nor pods. */
public record FakeTenantStatus(TestTenant tenant) {
  public static final String HOST = "192.0.2.7";

  /** An address, both Secrets and one ready pod. */
  public FakeTenantStatus run() {
    return giveAddress(HOST).giveSecrets().serve("v1.33.4");
  }

  public FakeTenantStatus giveAddress(String host) {
    return report(
        "{controlPlaneEndpoint: '%s:%s'}"
            .formatted(host, tenant.get().at("/spec/networkProfile/port")));
  }

  public FakeTenantStatus giveSecrets() {
    Credential ca = Certificates.issuer().authority("kubernetes");
    store("ca", Certificates.asData("ca", ca));
    store(
        "admin-kubeconfig",
        SecretData.EMPTY
            .with("admin.conf", kubeconfig(ca, HOST))
            .with("admin.svc", kubeconfig(ca, tenant.name())));
    return report(
        """
        certificates: {ca: {secretName: %1$s-ca}, sa: {secretName: %1$s-sa-certificate}}
        kubeconfig: {admin: {secretName: %1$s-admin-kubeconfig}}
        """
            .formatted(tenant.name()));
  }

  /** The rollout of this version has ended. */
  public FakeTenantStatus serve(String version) {
    String installed =
        """
        kubeadmPhase: {bootstrapToken: {checksum: written}}
        kubernetesResources: {version: {version: %1$s, highestStarted: %1$s}}
        """;
    return report(Manifests.merged(pods("Ready", "Ready", 1, 1, 1), installed.formatted(version)));
  }

  /** The tenant's state, the reason of its Ready condition, and counts of its pods. */
  public FakeTenantStatus show(String state, String reason, int replicas, int ready, int updated) {
    return report(pods(state, reason, replicas, ready, updated));
  }

  public FakeTenantStatus report(String status) {
    return report(Manifests.yaml(status));
  }

  private FakeTenantStatus report(JsonNode status) {
    ObjectNode seen = Manifests.merged(status, "{observedGeneration: " + generation() + "}");
    tenant.sandbox().tenants.patch(tenant.name() + "/status", Json.object().set("status", seen));
    return this;
  }

  private JsonNode pods(String state, String reason, int replicas, int ready, int updated) {
    return Manifests.yaml(
        """
        conditions:
          - {type: Ready, status: "%s", reason: %s, message: As the test says., observedGeneration: %s,
             lastTransitionTime: "2020-01-01T00:00:00Z"}
        kubernetesResources:
          version: {status: %s}
          deployment:
            name: %5$s
            namespace: %6$s
            selector: kamaji.clastix.io/name=%5$s
            replicas: %7$d
            readyReplicas: %8$d
            availableReplicas: %8$d
            updatedReplicas: %9$d
            unavailableReplicas: %10$d
        """
            .formatted(
                reason.equals("Ready") ? "True" : "False",
                reason,
                generation(),
                state,
                tenant.name(),
                tenant.sandbox().namespace,
                replicas,
                ready,
                updated,
                replicas - ready));
  }

  private JsonNode generation() {
    return tenant.get().at("/metadata/generation");
  }

  private void store(String component, SecretData data) {
    String name = tenant.name() + "-" + component;
    Resources secrets = tenant.sandbox().secrets;
    if (secrets.exists(name)) {
      secrets.patch(name, Manifests.dataPatch(data));
      return;
    }
    String labels =
        """
        metadata:
          labels: {kamaji.clastix.io/project: kamaji, kamaji.clastix.io/name: %s, kamaji.clastix.io/component: %s}
        """
            .formatted(tenant.name(), component);
    secrets.create(
        Manifests.merged(
            Manifests.merged(Manifests.secret(name, data), labels),
            Manifests.ownedBy(tenant.get(), true)));
  }

  private static String kubeconfig(Credential ca, String host) {
    return Certificates.kubeconfig(new HostPort(host, 6443), ca, Certificates.client(ca, "admin"));
  }
}
