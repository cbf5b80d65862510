package io.kamaji.guest;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.kamaji.api.Labels;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.json.Json;
import io.kamaji.pki.Digests;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds out whether kubelets see new pods. Each Node is given a pod whose node selector it does not
 * match. A kubelet that sees such a pod marks it as failed, and neither pulls nor runs anything.
 */
@Singleton
public record KubeletProbes(GuestOperations guests) {

  private static final String PODS = "/api/v1/namespaces/kube-system/pods";
  private static final String COMPONENT = "watch-probe";

  /**
   * Returns the Nodes that have not been seen to react yet. It blocks, and is meant to be repeated.
   *
   * @param mark is put on each Node that has reacted, which is then not probed again
   */
  public List<String> nodesNotSeen(GuestAccess access, String mark) {
    return guests.withClient(
        access,
        client -> {
          Map<String, Boolean> reacted = new HashMap<>();
          new PagedList(
                  PODS + "?labelSelector=" + Labels.COMPONENT + "%3D" + COMPONENT + "&",
                  100,
                  GuestOperations.MOST_WORKERS)
              .forEach(
                  uri -> client.read(uri, "list pods"),
                  pod ->
                      reacted.put(
                          GuestOperations.segment(pod.at("/metadata/name")),
                          isRejectedByKubelet(pod)));
          List<String> unseen = new ArrayList<>();
          new PagedList("/api/v1/nodes?", 100, GuestOperations.MOST_WORKERS)
              .forEach(
                  uri -> client.listMetadata(uri, "list nodes"),
                  node -> {
                    JsonNode known =
                        node.at("/metadata/annotations").path(StoreAnnotations.REVISION_WENT_BACK);
                    if (!known.asText().equals(mark) && !follow(client, node, mark, reacted)) {
                      unseen.add(GuestOperations.name(node.at("/metadata/name")));
                    }
                  });
          for (String pod : reacted.keySet()) {
            GuestOperations.await(
                client.deleteIfPresent(
                    PODS + "/" + pod + "?gracePeriodSeconds=0", "delete pod " + pod));
          }
          return unseen;
        });
  }

  /** Returns whether the Node has reacted. A probe that is still needed is taken out of the map. */
  private static boolean follow(
      GuestClient client, JsonNode node, String mark, Map<String, Boolean> reacted) {
    String name = GuestOperations.name(node.at("/metadata/name"));
    String pod = "kamaji-" + COMPONENT + "-" + Digests.sha256(mark + name).substring(0, 16);
    if (reacted.getOrDefault(pod, false)) {
      GuestOperations.await(
          client.mergeIfPresent(
              "/api/v1/nodes/" + GuestOperations.segment(node.at("/metadata/name")),
              GuestOperations.annotation(StoreAnnotations.REVISION_WENT_BACK, mark),
              "annotate node " + name));
      return true;
    }
    if (reacted.remove(pod) == null) {
      GuestOperations.await(client.create(PODS, Json.write(probe(pod, name)), "create pod " + pod));
    }
    return false;
  }

  /** A controller may fail a pod too, but not with these words. */
  private static boolean isRejectedByKubelet(JsonNode pod) {
    return pod.at("/status/phase").asText().equals("Failed")
        && pod.at("/status/message").asText().startsWith("Pod was rejected");
  }

  /** It passes the Pod Security level restricted, in case that is enforced everywhere. */
  private static Pod probe(String name, String node) {
    return new PodBuilder()
        .withNewMetadata()
        .withName(name)
        .addToLabels(Labels.PROJECT, Labels.PROJECT_VALUE)
        .addToLabels(Labels.COMPONENT, COMPONENT)
        .endMetadata()
        .withNewSpec()
        .withNodeName(node)
        .withNodeSelector(Map.of("kamaji.clastix.io/no-node-has-this", "true"))
        .withAutomountServiceAccountToken(false)
        .addNewToleration()
        .withOperator("Exists")
        .endToleration()
        .addNewContainer()
        .withName("never-runs")
        .withImage("registry.k8s.io/pause")
        .withImagePullPolicy("Never")
        .withNewSecurityContext()
        .withRunAsNonRoot(true)
        .withAllowPrivilegeEscalation(false)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .withNewSeccompProfile()
        .withType("RuntimeDefault")
        .endSeccompProfile()
        .endSecurityContext()
        .endContainer()
        .endSpec()
        .build();
  }
}
