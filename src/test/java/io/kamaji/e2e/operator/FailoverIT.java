package io.kamaji.e2e.operator;

import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.TenantNamespace;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two replicas of the operator, and the loss of the one that leads. */
@Tag("slow")
class FailoverIT {
  private static final String TENANT = "kubernetes/samples/tenant.yaml";

  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();

  private Pod leader;
  private Pod follower;
  private String firstHolder;

  @BeforeEach
  void runTwoReplicas() {
    SYSTEM.run("scale", "deployment/kamaji", "--replicas=2");
    List<Pod> pods =
        eventually("two replicas are ready")
            .until(
                OperatorPod::all,
                all -> all.size() == 2 && all.stream().allMatch(FailoverIT::isReady));
    firstHolder =
        eventually("one of them leads")
            .until(
                FailoverIT::holder,
                holder -> pods.stream().anyMatch(pod -> holder.startsWith(name(pod))));
    int leading = firstHolder.startsWith(name(pods.get(0))) ? 0 : 1;
    leader = pods.get(leading);
    follower = pods.get(1 - leading);
  }

  @AfterAll
  static void runOneAgain() {
    OperatorPod.stop();
    OperatorPod.start();
  }

  @Test
  void whileTheLeadersPodIsDeletedEveryAdmissionSucceeds() {
    SYSTEM.run("delete", "pod", name(leader), "--wait=false");

    // Each poll is one more admission, and one that fails ends the test.
    eventually("the leader is gone and another leads")
        .until(
            () -> {
              namespace.kubectl().run("create", "--dry-run=server", "-f", TENANT);
              return SYSTEM.names("pod", name(leader)).isEmpty() && isTakenOver();
            });
  }

  @Test
  void whenTheLeaderIsKilledTheOtherKeepsAnsweringAndANewTenantTurnsReady() {
    assertAnswers(leader);
    String container =
        leader
            .getStatus()
            .getContainerStatuses()
            .get(0)
            .getContainerID()
            .replace("containerd://", "");

    LocalCluster.onNode("ctr")
        .run("--namespace=k8s.io", "tasks", "kill", "--signal=SIGKILL", container);

    eventually("the lease has passed on")
        .until(
            () -> {
              assertAnswers(follower);
              return isTakenOver();
            });
    namespace.tenant("after").create().awaitReady();
  }

  private boolean isTakenOver() {
    String holder = holder();
    return !holder.isEmpty() && !holder.equals(firstHolder);
  }

  private static void assertAnswers(Pod replica) {
    String service = "kamaji-webhook-service.kamaji-system.svc";
    String answer =
        LocalCluster.onNode("curl")
            .run(
                "-fsS",
                "--cacert",
                SYSTEM.secretFile("kamaji-webhook-certificate", "ca.crt").toString(),
                "--resolve",
                service + ":9443:" + replica.getStatus().getPodIP(),
                "--header",
                "Content-Type: application/json",
                "--data",
                "{\"request\": {\"uid\": \"1\", \"object\": {\"metadata\": {\"name\": \"a\"}}}}",
                "https://"
                    + service
                    + ":9443/validate-kamaji-clastix-io-v1alpha1-tenantcontrolplane");
    assertThat(Kubectl.parse(answer).at("/response/status/message").asText())
        .isEqualTo("spec: is missing");
  }

  private static String holder() {
    String holder =
        SYSTEM.get(Lease.class, "lease", "kamaji.clastix.io").getSpec().getHolderIdentity();
    return holder == null ? "" : holder;
  }

  private static boolean isReady(Pod pod) {
    return !pod.isMarkedForDeletion()
        && pod.getStatus().getContainerStatuses().stream().anyMatch(status -> status.getReady());
  }

  private static String name(Pod pod) {
    return pod.getMetadata().getName();
  }
}
