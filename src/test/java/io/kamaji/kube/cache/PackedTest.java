package io.kamaji.kube.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class PackedTest {
  @Test
  void aDeploymentComesBackAsTheClientReadIt() {
    Deployment read =
        new KubernetesSerialization()
            .unmarshal(
                """
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: a, generation: 3, annotations: {empty: "", number: "1"}}
                spec:
                  replicas: 0
                  strategy: {rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}}
                  template:
                    spec:
                      automountServiceAccountToken: false
                      fieldOfALaterRelease: {deep: [1, "2"]}
                      volumes: [{name: scratch, emptyDir: {}}]
                      containers:
                        - name: c
                          args: ["", "--text=é\\n"]
                          resources: {limits: {cpu: 500m, memory: 1Gi}}
                          readinessProbe: {httpGet: {port: "6443"}}
                status: {conditions: [{type: Available, status: "True"}]}
                """,
                Deployment.class);

    assertThat(new Packed<>(Deployment.class, read).unpack()).isNotSameAs(read).isEqualTo(read);
  }
}
