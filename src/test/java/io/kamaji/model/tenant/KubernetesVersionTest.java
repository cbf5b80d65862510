package io.kamaji.model.tenant;

import static io.kamaji.model.Manifests.BLANK_INPUTS;
import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.guest.KubeProxy;
import io.kamaji.model.operation.UpgradeCheck;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.validation.ChangeRules;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.value.Worker;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What follows from a version, as each distribution's users write it. */
class KubernetesVersionTest {
  private static final String ADDONS =
      "spec: {addons: {coreDNS: {}, kubeProxy: {}, konnectivity: {server: {port: 8132}}}}";
  private static final String OWN_REGISTRY =
      spec("controlPlane.deployment.registrySettings.registry", "r.example");

  private static String version(String text) {
    return spec("kubernetes.version", text);
  }

  private static Deployment deployment(Tenant tenant) {
    return ControlPlaneDeployment.of(tenant, BLANK_INPUTS);
  }

  private static List<String> images(Tenant tenant) {
    return Json.tree(
            List.of(
                deployment(tenant),
                Manifests.plan(tenant).present().stream().map(item -> item.object()).toList()))
        .findValuesAsText("image");
  }

  @ParameterizedTest
  @CsvSource({
    "1.34.3, v1.34.3, v1.34.3",
    "v1.38.0-rc.1, v1.38.0-rc.1, v1.38.0-rc.1",
    "v1.34.3+k3s1, v1.34.3, v1.34.3",
    "1.34.3+rke2r1, v1.34.3, v1.34.3",
    "v1.34.3-rc1+k3s1, v1.34.3, v1.34.3",
    "v1.34.3+k0s.0, v1.34.3, v1.34.3",
    "v1.33.4-eks-1-33-4, v1.33.4, v1.33.4-eks-1-33-4",
    "v1.33.4-gke.100, v1.33.4, v1.33.4-gke.100",
    "v1.33.4+vmware.1-fips, v1.33.4, v1.33.4_vmware.1-fips",
    "v1.38.0-beta.0.12+0a1b2c, v1.38.0-beta.0, v1.38.0-beta.0.12_0a1b2c"
  })
  void imagesHaveATagThatTheirRegistryCanHold(String typed, String upstream, String own) {
    assertThat(images(tenant(version(typed), ADDONS)))
        .contains(
            "registry.k8s.io/kube-apiserver:" + upstream, "registry.k8s.io/kube-proxy:" + upstream);
    assertThat(images(tenant(version(typed), ADDONS, OWN_REGISTRY)))
        .contains("r.example/kube-scheduler:" + own, "registry.k8s.io/kube-proxy:" + upstream);
    assertThat(
            images(tenant(version(typed), spec("addons.kubeProxy.imageRepository", "p.example"))))
        .contains("p.example/kube-proxy:" + own);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1.34", "v1.34.3+", "v1.34.3+a+b", "v1.34.3_a", "v1.34.3+a/b", "v1.034.3"})
  void otherTextIsNoVersion(String text) {
    assertThat(KubernetesVersion.parse(text)).isEmpty();
  }

  @Test
  void aVersionFitsInAnImageTag() {
    assertThat(KubernetesVersion.parse("v1.34.3-" + "a".repeat(120))).isPresent();
    assertThat(KubernetesVersion.parse("v1.34.3-" + "a".repeat(121))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "v1.27.3, v1.10.1, v0.28.0, ''",
    "v1.34.3, v1.12.1, v0.34.0, ''",
    "v1.36.1, v1.14.2, v0.36.0, ''",
    "v1.37.3, v1.14.6, v0.36.0, iptables",
    "v1.38.0, v1.15.0, v0.37.1, iptables",
    "v1.41.0, v1.15.0, v0.37.1, iptables"
  })
  void addOnsAreTheNewestKnownForTheMinor(
      String typed, String coreDns, String konnectivity, String proxyMode) {
    Tenant tenant = tenant(version(typed), ADDONS);
    JsonNode proxy = KubeProxy.configuration(tenant, tenant.spec().addons().kubeProxy());

    assertThat(images(tenant))
        .contains(
            "registry.k8s.io/coredns/coredns:" + coreDns,
            "registry.k8s.io/kas-network-proxy/proxy-server:" + konnectivity,
            "registry.k8s.io/kas-network-proxy/proxy-agent:" + konnectivity);
    assertThat(proxy.path("mode").asText()).isEqualTo(proxyMode);
  }

  @Test
  void onlyAnUnknownMinorDrawsAWarning() {
    assertThat(ChangeRules.warnings(tenant(version("v1.38.9")))).isEmpty();
    assertThat(ChangeRules.warnings(tenant(version("v1.39.0"))))
        .singleElement()
        .asString()
        .startsWith("spec.kubernetes.version: 1.39 is newer")
        .contains("1.38");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1.33.4", "v1.33.4-eks-1-33-4", "v1.33.4+k3s1"})
  void aHeldUpgradeKeepsTheVersionWithItsSuffix(String running) {
    String suffix = spec("controlPlane.deployment.registrySettings.tagSuffix", "-fips");
    Tenant before = tenant(version(running), OWN_REGISTRY, suffix);
    Optional<Rollout> rollout = Optional.of(new Rollout(deployment(before), List.of()));

    assertThat(UpgradeCheck.of(before, rollout)).isEmpty();
    assertThat(heldAt(rollout)).isEqualTo(running);
  }

  @Test
  void statusHasTheSuffixThatAnotherOperatorsDeploymentLacks() {
    Deployment theirs = deployment(tenant(version("v1.33.4-eks-1"), OWN_REGISTRY));
    theirs.getMetadata().getAnnotations().clear();
    String status = "status: {kubernetesResources: {version: {version: v1.33.4-eks-1}}}";
    Optional<Rollout> rollout = Optional.of(new Rollout(theirs, List.of()));

    assertThat(heldAt(rollout, status)).isEqualTo("v1.33.4-eks-1");
    assertThat(UpgradeCheck.of(tenant(version("v1.33.4-eks-1"), status), rollout)).isEmpty();
  }

  private static String heldAt(Optional<Rollout> rollout) {
    return heldAt(rollout, "{}");
  }

  private static String heldAt(Optional<Rollout> rollout, String status) {
    return UpgradeCheck.of(tenant(version("v1.34.3"), status), rollout)
        .orElseThrow()
        .with(List.of(new Worker("old", "v1.30.2+k3s1")))
        .heldAt()
        .orElseThrow()
        .tag();
  }
}
