package io.kamaji.e2e.capi;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.SYSTEM;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.ManifestBackup;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A tenant with a worker, made into a management cluster that shares the first one's etcd. */
final class SecondManagementCluster implements BeforeAllCallback, AfterAllCallback {
  private static final String ETCD = "kamaji-etcd-client";
  private static final String ETCD_FROM_OUTSIDE = "kamaji-etcd-outside";

  private final TenantNamespace host = new TenantNamespace().deletingTenantsFirst();
  private final Tenant tenant = host.tenant("second");
  private final Worker worker = new Worker();
  private Path kubeconfig;
  private Kubectl kubectl;

  @Override
  public void beforeAll(ExtensionContext context) {
    host.beforeAll(context);
  }

  /** Its worker gets the images that the first cluster has by now. */
  void start() {
    // Its API server reaches the webhooks on the worker through konnectivity.
    tenant
        .withAddons()
        .with(
            """
            addons: {konnectivity: {}}
            controlPlane:
              service: {serviceType: LoadBalancer}
              deployment:
                extraArgs:
                  apiServer:
                    - --feature-gates=MutatingAdmissionPolicy=true
                    - --runtime-config=admissionregistration.k8s.io/v1beta1=true
            """)
        .create()
        .awaitReady();
    kubeconfig = tenant.kubeconfig();
    kubectl = Kubectl.of(kubeconfig);
    // No image can be pulled, so pods that ask for that need the first cluster's policy.
    MANAGEMENT
        .get(JsonNode.class, "mutatingadmissionpolicies,mutatingadmissionpolicybindings")
        .path("items")
        .forEach(policy -> kubectl.create(ManifestBackup.portable(policy)).output());
    worker.join(tenant);
    copyImages();
  }

  Path kubeconfig() {
    return kubeconfig;
  }

  Kubectl kubectl() {
    return kubectl;
  }

  /** Installs the chart without an etcd, and the DataStore {@code default} of the first cluster. */
  void installOperator() {
    LocalCluster.onNode("helm")
        .with("install", "kamaji", "deploy/helm/kamaji", "--kubeconfig=" + kubeconfig)
        .with("--namespace=kamaji-system", "--create-namespace", "--wait")
        .run("--set=kamaji-etcd.deploy=false");

    Kubectl system = kubectl.in("kamaji-system");
    SYSTEM.run("expose", "service", ETCD, "--name=" + ETCD_FROM_OUTSIDE, "--type=NodePort");
    String nodePort =
        SYSTEM.run(
            "get",
            "service",
            ETCD_FROM_OUTSIDE,
            "--output=jsonpath={.spec.ports[?(@.port==2379)].nodePort}");
    // The name stays, because etcd's certificate has it.
    forward(system, ETCD, "ports: [{port: 2379}]", LocalCluster.NODE_ADDRESS, nodePort);
    for (String secret : List.of("kamaji-etcd-ca", "kamaji-etcd-client-certs")) {
      system.create(ManifestBackup.portable(SYSTEM.get(JsonNode.class, "secret", secret))).output();
    }
    JsonNode store =
        ManifestBackup.portable(MANAGEMENT.get(JsonNode.class, "datastore", "default"));
    ((ObjectNode) store.get("spec"))
        .putArray("endpoints")
        .add(ETCD + ".kamaji-system.svc.cluster.local:2379");
    kubectl.create(store).output();
    kubectl.run(
        "wait",
        "datastore/default",
        "--for=condition=kamaji.clastix.io/DataStoreAuthEnabled",
        "--timeout=3m");
  }

  /** Sends a node port of the first cluster on to the Service here, as a moved address would. */
  void takeOverNodePort(String namespace, String service, int port) {
    String address =
        kubectl.run(
            "get",
            "node",
            Worker.NAME,
            "--output=jsonpath={.status.addresses[?(@.type==\"InternalIP\")].address}");
    String spec = "type: NodePort, ports: [{port: %1$d, nodePort: %1$d}]".formatted(port);
    forward(MANAGEMENT.in(namespace), "moved-address", spec, address, String.valueOf(port));
    // Pods here need their own way, as the bridge returns no packet to the node that sent it.
    kubectl
        .in(namespace)
        .command()
        .with("expose", "service", service, "--name=moved-address", "--labels=e2e=moved-address")
        .run("--type=ClusterIP", "--external-ip=" + LocalCluster.NODE_ADDRESS);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    worker.remove();
    SYSTEM.run("delete", "service", ETCD_FROM_OUTSIDE, "--ignore-not-found");
    host.afterAll(context);
  }

  private static void forward(
      Kubectl namespace, String name, String serviceSpec, String address, String port) {
    namespace
        .create(
            """
            apiVersion: v1
            kind: Service
            metadata: {name: %1$s}
            spec: {%2$s}
            ---
            apiVersion: discovery.k8s.io/v1
            kind: EndpointSlice
            metadata: {name: %1$s, labels: {kubernetes.io/service-name: %1$s}}
            addressType: IPv4
            endpoints: [{addresses: [%3$s]}]
            ports: [{name: "", port: %4$s}]
            """
                .formatted(name, serviceSpec, address, port))
        .output();
  }

  private static void copyImages() {
    Command images = LocalCluster.onNode("ctr").with("--namespace=k8s.io", "images");
    String[] wanted =
        images
            .run("list", "--quiet")
            .lines()
            .filter(
                image ->
                    image.matches(
                        "localhost/(kamaji-java|capi):.*"
                            + "|.*/kube-(apiserver|controller-manager|scheduler):v1.34.3"))
            .toArray(String[]::new);
    String archive = LocalCluster.scratchFile("").toString();
    images.with("export", archive).run(wanted);
    LocalCluster.script("enter")
        .run(Worker.NAME, "ctr", "--namespace=k8s.io", "images", "import", archive);
  }
}
