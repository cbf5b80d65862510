package io.kamaji.e2e.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A node that joins a tenant with a real {@code kubeadm join}, and goes with the test class. */
public final class Worker implements AfterAllCallback {
  public static final String NAME = "worker8";

  private final String number;

  public Worker() {
    this(8);
  }

  /** For a test with several. */
  public Worker(int number) {
    this.number = String.valueOf(number);
  }

  /** Returns once the node is Ready, at the tenant's version. */
  public void join(Tenant tenant) {
    LocalCluster.script("worker").run(tenant.kubeconfig().toString(), number);
  }

  /** The same by Cluster API's bootstrap data alone; the kubeconfig only serves to watch it. */
  public void boot(Path kubeconfig, Path cloudConfig) {
    LocalCluster.script("worker").run(kubeconfig.toString(), number, cloudConfig.toString());
  }

  /** A node's Ready condition can be stale; only a kubelet whose watch works starts a new pod. */
  public static void runPod(Kubectl inside, String name) throws IOException {
    inside.apply(
        Files.readString(Path.of("hack/cluster/hello.yaml"))
            .replace("{name: hello,", "{name: " + name + ","));
    inside.run("wait", "pod/" + name, "--for=condition=Ready", "--timeout=4m");
  }

  public void remove() {
    LocalCluster.script("down").run("worker" + number);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    remove();
  }
}
