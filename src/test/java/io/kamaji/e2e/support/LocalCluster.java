package io.kamaji.e2e.support;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The cluster that hack/test has started. This JVM shares the management node's network. */
public final class LocalCluster {
  public static final Path STATE = folder("KAMAJI_STATE");
  public static final Path TOOLS = folder("KAMAJI_TOOLS").resolve("bin");
  public static final String NODE_ADDRESS = "172.30.0.1";
  public static final Kubectl MANAGEMENT = Kubectl.of(STATE.resolve("admin.conf"));
  public static final Kubectl SYSTEM = MANAGEMENT.in("kamaji-system");

  private LocalCluster() {}

  public static Command tool(String name) {
    return Command.of(TOOLS.resolve(name));
  }

  public static Command script(String name) {
    return Command.of(Path.of("hack", "cluster", name));
  }

  /** Runs on the management node, where the cluster's DNS names resolve. */
  public static Command onNode(String program) {
    return script("enter").with("mgmt", program);
  }

  /** The process of a container, as the management node sees it. */
  public static String pidOf(Pod pod, String container) {
    String id =
        pod.getStatus().getContainerStatuses().stream()
            .filter(status -> status.getName().equals(container))
            .findFirst()
            .orElseThrow()
            .getContainerID()
            .replaceFirst(".*/", "");
    return onNode("cat")
        .run("/run/containerd/io.containerd.runtime.v2.task/k8s.io/" + id + "/init.pid")
        .strip();
  }

  /** Removes the release with its volumes and CRDs. Its tenants must be gone. */
  public static void eraseRelease() {
    MANAGEMENT.run("delete", "datastore", "default", "--timeout=2m");
    onNode("helm").run("uninstall", "kamaji", "--namespace=kamaji-system");
    MANAGEMENT.run("delete", "namespace", "kamaji-system", "--timeout=5m");
    MANAGEMENT.run("delete", "--filename=deploy/helm/kamaji/crds");
  }

  /** The limit is generous because it only bounds a failure; nothing here measures speed. */
  public static ConditionFactory eventually(String what) {
    return Awaitility.await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(1))
        .atMost(Duration.ofMinutes(3));
  }

  /** Scratch files may hold keys, so they live in the cluster's folder and go with it. */
  public static Path scratchFile(String content) {
    try {
      return Files.writeString(Files.createTempFile(scratch(), "file", ""), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path scratch() throws IOException {
    return Files.createDirectories(STATE.resolve("scratch"));
  }

  private static Path folder(String variable) {
    String value = System.getenv(variable);
    if (value == null) {
      throw new IllegalStateException(variable + " is not set: run this test through hack/test");
    }
    return Path.of(value);
  }
}
