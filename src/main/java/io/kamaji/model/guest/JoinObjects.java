package io.kamaji.model.guest;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.kamaji.json.Yaml;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.GuestPlan.Item;
import io.kamaji.value.HostPort;
import io.kamaji.value.Kubeconfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The objects that the admin kubeconfig, bootstrap tokens and {@code kubeadm join} need. */
public final class JoinObjects {

  private static final String CERTIFICATE_REQUESTS =
      "system:certificates.k8s.io:certificatesigningrequests:";

  private JoinObjects() {}

  static List<Item> of(
      Tenant tenant, Endpoint endpoint, String caBundle, List<HostPort> storeEndpoints) {
    List<HasMetadata> objects =
        new ArrayList<>(
            List.of(
                Rbac.clusterBinding(
                    "kubeadm:apiserver-kubelet-client",
                    "system:kubelet-api-admin",
                    Rbac.user(Leaves.KUBELET_CLIENT_USER)),
                Rbac.clusterRole("kubeadm:get-nodes", Rbac.rule("", List.of("nodes"), "get")),
                Rbac.clusterBinding("kubeadm:get-nodes", "kubeadm:get-nodes", Rbac.BOOTSTRAPPERS),
                Rbac.clusterBinding(
                    "kubeadm:kubelet-bootstrap", "system:node-bootstrapper", Rbac.BOOTSTRAPPERS),
                Rbac.clusterBinding(
                    "kubeadm:node-autoapprove-bootstrap",
                    CERTIFICATE_REQUESTS + "nodeclient",
                    Rbac.BOOTSTRAPPERS),
                Rbac.clusterBinding(
                    "kubeadm:node-autoapprove-certificate-rotation",
                    CERTIFICATE_REQUESTS + "selfnodeclient",
                    Rbac.NODES)));

    ConfigMap kubeadm =
        GuestObjects.configMap(
            GuestObjects.inKubeSystem("kubeadm-config"),
            Map.of(
                "ClusterConfiguration",
                Yaml.write(KubeadmConfig.cluster(tenant, endpoint, storeEndpoints))));

    int minor = tenant.version().minor();
    String kubeletName = minor < 24 ? "kubelet-config-1." + minor : "kubelet-config";
    ConfigMap kubelet =
        GuestObjects.configMap(
            GuestObjects.inKubeSystem(kubeletName),
            Map.of("kubelet", Yaml.write(KubeletConfig.document(tenant))));

    objects.addAll(
        Rbac.readable(
            clusterInfo(endpoint, caBundle),
            "kubeadm:bootstrap-signer-clusterinfo",
            Rbac.user("system:anonymous")));
    List<Item> items = new ArrayList<>(List.of(adminBinding()));
    Rbac.readable(kubeadm, "kubeadm:nodes-kubeadm-config", Rbac.BOOTSTRAPPERS, Rbac.NODES)
        .forEach(object -> items.add(Item.of("PhaseUploadConfigKubeadm", object)));
    Rbac.readable(kubelet, "kubeadm:kubelet-config", Rbac.NODES, Rbac.BOOTSTRAPPERS)
        .forEach(object -> items.add(Item.of("PhaseUploadConfigKubelet", object)));
    objects.forEach(object -> items.add(Item.of("PhaseBootstrapToken", object)));
    return items;
  }

  static Item adminBinding() {
    return Item.of(
        "PhaseClusterAdminRBAC",
        Rbac.clusterBinding(Leaves.ADMIN_GROUP, "cluster-admin", Rbac.group(Leaves.ADMIN_GROUP)));
  }

  public static ConfigMap clusterInfo(Endpoint endpoint, String caBundle) {
    return GuestObjects.configMap(
        new ObjectMetaBuilder().withNamespace("kube-public").withName("cluster-info"),
        Map.of("kubeconfig", Kubeconfig.forDiscovery(endpoint.published().url(), caBundle)));
  }
}
