package io.kamaji.it.admission;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Requester;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.RightsWebhooks;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The chart's webhooks for a requester's rights, and users with few rights. Register it after the
 * sandbox.
 */
final class RightsFixture implements BeforeAllCallback {
  /** With wildcards, which must not pass for an exemption. */
  private static final String OUR_KINDS =
      "{apiGroups: [kamaji.clastix.io, controlplane.cluster.x-k8s.io], resources: ['*'], verbs:"
          + " ['*']}";

  static final String DEPLOYMENTS =
      "{apiGroups: [apps], resources: [deployments], verbs: [create]}";
  static final String READ_SECRETS = "{apiGroups: [''], resources: [secrets], verbs: [get]}";
  private static final String DISK = "[{name: disk, hostPath: {path: /}}]";
  private static final String SHELL =
      "[{name: shell, image: busybox, volumeMounts: [{name: disk, mountPath: /host}]}]";
  static final String TENANT_WITH_DISK =
      "{controlPlane: {deployment: {additionalContainers: %s, additionalVolumes: %s}}}"
          .formatted(SHELL, DISK);
  static final String CONTROL_PLANE_WITH_DISK =
      "{deployment: {extraContainers: %s, extraVolumes: %s}}".formatted(SHELL, DISK);

  final Resources templates;

  /** May do anything to our kinds, and nothing else. */
  Requester user;

  /** May also create Deployments. */
  Requester deployer;

  private final Sandbox sandbox;

  RightsFixture(Sandbox sandbox) {
    this.sandbox = sandbox;
    templates =
        sandbox.in("/apis/controlplane.cluster.x-k8s.io/v1alpha2", "kamajicontrolplanetemplates");
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    RightsWebhooks.register(sandbox);
    user = requester();
    deployer = requester(DEPLOYMENTS);
  }

  Requester requester(String... furtherRules) {
    return Requester.with(
        sandbox, Stream.concat(Stream.of(OUR_KINDS), Stream.of(furtherRules)).toList().toString());
  }

  static String toCreate(String group, String resource) {
    return "{apiGroups: ['%s'], resources: [%s], verbs: [create]}".formatted(group, resource);
  }

  static JsonNode controlPlane(String spec) {
    return Manifests.controlPlane("v1alpha2", TestHost.uniqueName("wish"), spec);
  }

  static JsonNode template(String spec) {
    return Manifests.yaml(
        """
        {apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, kind: KamajiControlPlaneTemplate,
         metadata: {name: wish}, spec: {template: {spec: %s}}}
        """
            .formatted(spec));
  }

  static JsonNode restore(String tenant, String archive) {
    return BackupFixture.manifest(
        "TenantRestore", tenant, "{tenant: %s, %s}".formatted(tenant, archive));
  }

  /** What clusterctl installs, but for the CRDs. */
  static String components() {
    Path chart = Helm.fetched(Helm.CHART);
    TestHost.unchecked(
        () ->
            Files.copy(
                Path.of("deploy/clusterctl/components.yaml"),
                chart.resolve("templates/components.yaml")));
    return Helm.template(chart, "--show-only=templates/components.yaml").text();
  }
}
