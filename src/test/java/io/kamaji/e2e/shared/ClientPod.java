package io.kamaji.e2e.shared;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Kubectl;

/**
 * A pod in a tenant that calls {@code kubernetes.default} with curl, and may view its namespace.
 */
public record ClientPod(Kubectl inside) {
  private static final String ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
  public static final String CURL = "curl -sS --cacert " + ACCOUNT + "/ca.crt";
  public static final String TOKEN = "-H \"Authorization: Bearer $(cat " + ACCOUNT + "/token)\"";

  /** Returns once it has reached the API server. */
  public static ClientPod start(Kubectl inside) {
    inside.run(
        "create",
        "rolebinding",
        "client",
        "--clusterrole=view",
        "--serviceaccount=default:default");
    eventually("its account exists")
        .untilAsserted(() -> inside.run("get", "serviceaccount", "default"));
    inside.run(
        "run", "client", "--image=localhost/curl:local", "--", "sh", "-c", "echo hi; sleep 1d");
    inside.run("wait", "pod/client", "--for=condition=Ready", "--timeout=3m");
    ClientPod pod = new ClientPod(inside);
    pod.awaitApi();
    return pod;
  }

  public String shell(String script) {
    return inside.run("exec", "client", "--", "sh", "-c", script);
  }

  void awaitApi() {
    eventually("the pod reaches its API server")
        .untilAsserted(
            () ->
                assertThat(
                        shell(
                            CURL
                                + " -m 5 "
                                + TOKEN
                                + " https://kubernetes.default/api/v1/namespaces/default/pods"))
                    .contains("PodList"));
  }

  void write(String path, String content) {
    inside
        .command()
        .with("exec", "-i", "client", "--", "sh", "-c", "cat > " + path)
        .feed(content)
        .output();
  }
}
