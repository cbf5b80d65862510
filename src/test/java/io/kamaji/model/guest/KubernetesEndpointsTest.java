package io.kamaji.model.guest;

import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.AdvertisedHost;
import io.kamaji.model.exposure.AdvertisedIp;
import io.kamaji.model.exposure.EndpointReconciler;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.model.workload.PodInputs;
import io.kamaji.value.GuestPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubernetesEndpointsTest {
  private static final AdvertisedHost IP = new AdvertisedHost("192.0.2.1", List.of("192.0.2.1"));
  private static final AdvertisedHost UNRESOLVED = new AdvertisedHost("lb.example", List.of());
  private static final AdvertisedHost RESOLVED =
      new AdvertisedHost(
          "lb.example", List.of("192.0.2.2", "2001:db8:0:0:0:0:0:1", "127.0.0.1", "192.0.2.1"));
  private static final GuestPlan NOTHING = new GuestPlan(List.of(), List.of());
  private static final Tenant LEASE = withFlags("[--endpoint-reconciler-type=lease]");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [--endpoint-reconciler-type=none]                                  | none
          [--endpoint_reconciler_type, none]                                 | none
          [--endpoint-reconciler-type=master-count]                          | master-count
          [--endpoint-reconciler-type=none, --endpoint-reconciler-type=lease] | none lease
          """)
  void aUsersReconcilerIsLeftAlone(String flags, String given) {
    Tenant tenant = withFlags(flags);

    assertThat(String.join(" ", reconcilers(tenant))).isEqualTo(given);
    assertThat(plan(tenant, IP, deployment(tenant, IP))).isEqualTo(NOTHING);
  }

  @Test
  void theOperatorTakesOverOnceTheTemplateSaysSo() {
    assertThat(reconcilers(tenant())).containsExactly("none");
    assertThat(plan(tenant(), IP, deployment(tenant(), IP)).present()).hasSize(2);
    assertThat(plan(tenant(), IP, deployment(LEASE, IP))).isEqualTo(NOTHING);
    assertThat(reconcilers(tenant(spec("kubernetes.version", "v1.27.16")))).isEmpty();
  }

  @Test
  void aSecondSliceLastsAsLongAsAPodWithItsOwnReconciler() {
    Deployment deployment = deployment(tenant(), IP);
    Pod old = Manifests.pod("v1.34.3", "ready: false");
    old.getMetadata().setDeletionTimestamp(Manifests.NOW.toString());
    Pod ours = Manifests.pod("v1.34.3", "ready: true");
    ours.setMetadata(deployment.getSpec().getTemplate().getMetadata());

    assertThat(plan(tenant(), IP, deployment, ours, old).present()).hasSize(3);
    assertThat(plan(tenant(), IP, deployment, ours).absent())
        .extracting(item -> item.object().getMetadata().getName())
        .containsExactly("kubernetes-kamaji");
  }

  @Test
  void aNameStandsForEveryRoutableAddressOfThePrimaryFamily() {
    assertThat(RESOLVED.endpoints(tenant())).containsExactly("192.0.2.1", "192.0.2.2");
    assertThat(RESOLVED.endpoints(tenant(spec("networkProfile.serviceCidr", "'fd00::/108'"))))
        .containsExactly("2001:db8::1");
    assertThat(new AdvertisedHost("::1", List.of("2001:db8::1")).objection(tenant()))
        .map(Verdict::reason)
        .contains("AddressFamilyMismatch");
  }

  @Test
  void aNameThatDoesNotResolveChangesNeitherThePodsNorTheEndpoints() {
    Deployment deployment = deployment(tenant(), UNRESOLVED);

    assertThat(deployment).isEqualTo(deployment(tenant(), RESOLVED));
    assertThat(plan(tenant(), UNRESOLVED, deployment)).isEqualTo(NOTHING);
    assertThat(UNRESOLVED.objection(tenant()))
        .map(Verdict::reason)
        .contains("LoadBalancerNotResolved");
    assertThat(UNRESOLVED.objection(withFlags("[--endpoint-reconciler-type=none]"))).isEmpty();
  }

  @Test
  void theSwitchKeepsTheOldPodsAddressIfTheNameDoesNotResolve() {
    Deployment before = deployment(LEASE, IP);
    AdvertisedHost host = AdvertisedHost.unresolved("lb.example", Optional.of(before));
    Deployment after = deployment(tenant(), host);

    assertThat(host.endpoints(tenant())).containsExactly("192.0.2.1");
    assertThat(plan(tenant(), host, after).present()).hasSize(2);
    assertThat(AdvertisedHost.unresolved("lb.example", Optional.of(after))).isEqualTo(UNRESOLVED);
    assertThat(AdvertisedHost.unresolved("lb.example", Optional.of(deployment(tenant(), IP))))
        .isEqualTo(UNRESOLVED);
  }

  @Test
  void theApiServersOwnReconcilerKeepsItsIpWhileTheNameHasIt() {
    AdvertisedHost two = new AdvertisedHost("lb.example", List.of("192.0.2.2", "192.0.2.1"));

    assertThat(two.forPods(LEASE, Optional.of("192.0.2.2"))).isEqualTo("192.0.2.2");
    assertThat(two.forPods(LEASE, Optional.of("192.0.2.3"))).isEqualTo("192.0.2.1");
    assertThat(UNRESOLVED.forPods(LEASE, Optional.of("192.0.2.3"))).isEqualTo("192.0.2.3");
    assertThatThrownBy(() -> UNRESOLVED.forPods(LEASE, Optional.of("127.0.0.1")))
        .hasMessageContaining("does not resolve");
  }

  @Test
  void aNewNameIsANewAddressButTheSwitchOfReconcilerIsNot() {
    Deployment named = deployment(tenant(), RESOLVED);
    Deployment renamed = deployment(tenant(), new AdvertisedHost("other.example", List.of()));

    assertThat(AdvertisedIp.isSameIn(named, renamed)).isFalse();
    assertThat(AdvertisedIp.isSameIn(deployment(tenant(), IP), named)).isFalse();
    assertThat(AdvertisedIp.isSameIn(deployment(LEASE, IP), named)).isTrue();
    assertThat(AdvertisedIp.isSameIn(deployment(LEASE, IP), deployment(tenant(), IP))).isTrue();
  }

  private static Tenant withFlags(String flags) {
    return tenant(spec("controlPlane.deployment.extraArgs.apiServer", flags));
  }

  private static List<String> reconcilers(Tenant tenant) {
    return Flags.valuesOf(
        EndpointReconciler.FLAG, Component.API_SERVER.argsIn(deployment(tenant, IP)));
  }

  private static Deployment deployment(Tenant tenant, AdvertisedHost host) {
    return ControlPlaneDeployment.of(
        tenant,
        new PodInputs(
            host.forPods(tenant, Optional.empty()), Manifests.BLANK_INPUTS.store(), Map.of()));
  }

  private static GuestPlan plan(
      Tenant tenant, AdvertisedHost host, Deployment deployment, Pod... pods) {
    return KubernetesEndpoints.plan(tenant, host, new Rollout(deployment, List.of(pods)));
  }
}
