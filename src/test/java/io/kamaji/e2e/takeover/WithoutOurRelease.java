package io.kamaji.e2e.takeover;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.LocalCluster;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Makes room for a {@link KamajiRelease}, whose cluster-wide names are those of the shared release.
 * That one comes back afterwards, with its Secrets and volumes.
 */
final class WithoutOurRelease implements BeforeAllCallback, AfterAllCallback {
  @Override
  public void beforeAll(ExtensionContext context) {
    Command tag = LocalCluster.onNode("ctr").with("-n", "k8s.io", "images", "tag", "--force");
    tag.run("localhost/busybox:local", "docker.io/clastix/kamaji:stand-in");
    // The same program under an older name: enough to see whether a takeover changes the image.
    tag.run(OldEtcd.IMAGE + OldEtcd.NEWER_TAG, OldEtcd.IMAGE + OldEtcd.TAG);

    MANAGEMENT.run("delete", "datastore", "default", "--timeout=2m");
    LocalCluster.onNode("helm").run("uninstall", "kamaji", "--namespace=kamaji-system");
    eventually("the operator and etcd are gone")
        .untilAsserted(() -> assertThat(SYSTEM.names("pods")).isEmpty());
  }

  @Override
  public void afterAll(ExtensionContext context) {
    MANAGEMENT.run("delete", "--ignore-not-found", "--filename=" + KamajiRelease.CHART + "/crds");
    LocalCluster.script("deploy").run();
  }
}
