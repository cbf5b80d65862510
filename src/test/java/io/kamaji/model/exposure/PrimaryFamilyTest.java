package io.kamaji.model.exposure;

import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.ChangeRules;
import io.kamaji.model.view.OfflineAdmission;
import io.kamaji.model.view.Rendering;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.value.SecretData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PrimaryFamilyTest {
  private static final String SIX_FIRST =
      spec(
          "networkProfile",
          "{serviceCidrs: ['fd00:96::/112', 10.96.0.0/16], podCidrs: [240.0.0.0/16,"
              + " '2001:db8::/56']}");
  private static final String SERVED =
      """
      status:
        storage: {setup: {schema: s, user: u}}
        kubeadmPhase: {bootstrapToken: {checksum: written}}
        kubernetesResources: {version: {highestStarted: v1.34.3}}
      """;

  @Test
  void theSampleIsRenderedInItsOwnOrder() throws IOException {
    Tenant tenant =
        OfflineAdmission.tenant(
            Manifests.yaml(Files.readString(Path.of("src/test/resources/faults/ipv6-first.yaml"))),
            "team",
            List.of());

    assertThat(Json.write(new Rendering(tenant, List.of()).inManagementCluster()))
        .contains(
            "--service-cluster-ip-range=fd00:96::/112,10.96.0.0/16",
            "--cluster-cidr=fd00:244::/56,10.244.0.0/16");
    assertThat(ChangeRules.warnings(tenant)).isEmpty();
  }

  @Test
  void aTenantThatRanWithoutARecordHasEachPairSortedAsText() {
    Tenant tenant = tenant(SIX_FIRST, SERVED);

    assertThat(tenant.networks().serviceRanges()).isEqualTo("10.96.0.0/16,fd00:96::/112");
    assertThat(tenant.networks().podRanges()).isEqualTo("2001:db8::/56,240.0.0.0/16");
    assertThat(ChangeRules.warnings(tenant)).singleElement().asString().contains("has run");
  }

  @Test
  void theFlagsOfAnAdoptedDeploymentOutrankTheSorting() {
    Tenant asTyped = tenant(SIX_FIRST);
    Deployment running = ControlPlaneDeployment.of(asTyped, Manifests.BLANK_INPUTS);

    assertThat(
            PrimaryFamily.afterRunning(
                tenant(SIX_FIRST, SERVED), Optional.of(running), SecretData.EMPTY))
        .isEqualTo(asTyped.networks());
  }

  @Test
  void anAddressOfTheSecondFamilyPutsThatFamilyFirst() {
    Tenant tenant = tenant(SIX_FIRST, spec("networkProfile.address", "192.0.2.1"));

    assertThat(tenant.networks().serviceRanges()).isEqualTo("10.96.0.0/16,fd00:96::/112");
    assertThat(ChangeRules.warnings(tenant)).singleElement().asString().contains("IPv4", "address");
  }

  @Test
  void anEditCannotTakeThePrimaryFamilyAway() {
    Tenant sixAlone = tenant(SERVED, spec("networkProfile.serviceCidrs", "['fd00:96::/112']"));
    Tenant sixAddress = tenant(SERVED, SIX_FIRST, spec("networkProfile.address", "'2001:db8::1'"));

    assertThatThrownBy(
            () -> ChangeRules.checkUpdate(Manifests.resource(SERVED), sixAlone, List.of()))
        .hasMessageContainingAll("serviceCidrs", "IPv4");
    assertThatThrownBy(
            () -> ChangeRules.checkUpdate(Manifests.resource(SERVED), sixAddress, List.of()))
        .hasMessageContainingAll("address", "IPv4");
    ChangeRules.checkUpdate(Manifests.resource(SERVED), tenant(SERVED, SIX_FIRST), List.of());
    ChangeRules.checkUpdate(Manifests.resource(), sixAlone, List.of());
  }
}
