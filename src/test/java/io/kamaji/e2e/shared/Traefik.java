package io.kamaji.e2e.shared;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The cluster's shared address, for the time of one test class. */
public final class Traefik implements BeforeAllCallback, AfterAllCallback {
  private static final Command SCRIPT = LocalCluster.script("gateway");

  @Override
  public void beforeAll(ExtensionContext context) {
    install();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    remove();
  }

  public static void install() {
    SCRIPT.run("up");
  }

  public static void remove() {
    SCRIPT.run("down");
  }

  /**
   * Workers then reach only port 443, through a hop that forgets a connection after 90 idle
   * seconds.
   */
  static void closeFirewall() {
    SCRIPT.run("close");
  }

  /** It runs on the management node, where the tenants' names resolve. */
  public static Kubectl inside(Tenant tenant) {
    return with(tenant.kubeconfig());
  }

  static Kubectl with(Path kubeconfig) {
    return new Kubectl(LocalCluster.onNode("kubectl").with("--kubeconfig=" + kubeconfig));
  }

  /** A tenant whose manifest says nothing of how it is reached. */
  static Tenant leanTenant(TenantNamespace namespace, String name) {
    JsonNode manifest =
        Kubectl.parse(
            """
            apiVersion: kamaji.clastix.io/v1alpha1
            kind: TenantControlPlane
            metadata: {name: %s}
            spec:
              controlPlane: {deployment: {replicas: 1}}
              kubernetes: {version: v1.34.3}
              networkProfile: {podCidr: 10.245.0.0/16, serviceCidr: 10.97.0.0/16}
            """
                .formatted(name));
    return new Tenant(namespace.kubectl(), manifest);
  }
}
