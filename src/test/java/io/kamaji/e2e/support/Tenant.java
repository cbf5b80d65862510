package io.kamaji.e2e.support;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.util.List;

/** A TenantControlPlane, seen by its wire names only so that a renamed field fails a journey. */
public final class Tenant {
  private static final String MANIFEST =
      """
      apiVersion: kamaji.clastix.io/v1alpha1
      kind: TenantControlPlane
      metadata: {name: %s}
      spec:
        controlPlane:
          deployment: {replicas: 1}
          service: {serviceType: ClusterIP}
        kubernetes: {version: v1.34.3, kubelet: {}}
        networkProfile: {podCidr: 10.245.0.0/16, serviceCidr: 10.97.0.0/16}
      """;

  private final Kubectl host;
  private final String name;
  private final JsonNode manifest;
  private final ApiObject object;

  public Tenant(Kubectl host, String name) {
    this(host, Kubectl.parse(MANIFEST.formatted(name)));
  }

  public Tenant(Kubectl host, JsonNode manifest) {
    this.host = host;
    this.name = manifest.at("/metadata/name").asText();
    this.manifest = manifest;
    this.object = new ApiObject(host, "tcp/" + name);
  }

  /** Merges YAML into the spec that {@link #create} will send. */
  public Tenant with(String spec) {
    merge(manifest.get("spec"), Kubectl.parse(spec));
    return this;
  }

  /** With no replicas a tenant still gets its Secrets and its place in the store, at no cost. */
  public Tenant asleep() {
    return with("controlPlane: {deployment: {replicas: 0}}");
  }

  public Tenant withAddons() {
    return with(
        """
        addons:
          coreDNS: {}
          kubeProxy:
            configurationJSONPatches: [{op: replace, path: /conntrack/maxPerCore, value: 0}]
        """);
  }

  /** An address that outlives the Service. Ports below 30086 are not handed out unasked. */
  public Tenant atNodePort(int port) {
    return with("controlPlane: {service: {serviceType: NodePort}}")
        .with("networkProfile: {address: %s, port: %d}".formatted(LocalCluster.NODE_ADDRESS, port));
  }

  public Command.Result attemptCreate() {
    return host.create(manifest);
  }

  public Tenant create() {
    attemptCreate().output();
    return this;
  }

  public Command.Result attemptPatch(String yaml) {
    return object.attemptPatch(yaml);
  }

  public Tenant patch(String yaml) {
    attemptPatch(yaml).output();
    return this;
  }

  public JsonNode read() {
    return object.read();
  }

  public String field(String pointer) {
    return object.field(pointer);
  }

  /** Waits until the operator calls the present spec Ready. */
  public Tenant awaitReady() {
    awaitTrue("Ready");
    return this;
  }

  public void awaitTrue(String type) {
    object.awaitTrue(type);
  }

  /** Returns the condition's message. */
  public String awaitFalse(String type, String reason) {
    return object.awaitFalse(type, reason);
  }

  public String clusterIp() {
    return host.run("get", "service", name, "--output=jsonpath={.spec.clusterIP}");
  }

  public List<Pod> pods() {
    return host.pods("kamaji.clastix.io/name=" + name);
  }

  public Path kubeconfig() {
    return host.secretFile(name + "-admin-kubeconfig", "admin.conf");
  }

  /** kubectl inside the tenant, with admin.conf. */
  public Kubectl inside() {
    return Kubectl.of(kubeconfig());
  }

  /** The same where admin.conf's address leads nowhere; the certificate must be for serverName. */
  public Kubectl insideByClusterIp(String serverName) {
    String server = "https://" + clusterIp() + ":" + field("/spec/networkProfile/port");
    return new Kubectl(
        inside().command().with("--server=" + server, "--tls-server-name=" + serverName));
  }

  public void delete() {
    host.run("delete", "tcp", name, "--wait=false");
    eventually(name + " and its pods are gone")
        .untilAsserted(
            () -> {
              assertThat(host.names("tcp", name)).isEmpty();
              assertThat(host.names("pods", "--selector=kamaji.clastix.io/name=" + name)).isEmpty();
            });
  }

  private static void merge(JsonNode into, JsonNode from) {
    from.properties()
        .forEach(
            field -> {
              if (into.path(field.getKey()).isObject()) {
                merge(into.get(field.getKey()), field.getValue());
              } else {
                ((ObjectNode) into).set(field.getKey(), field.getValue());
              }
            });
  }
}
