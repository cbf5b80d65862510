package io.kamaji.model.status;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.kamaji.api.tenant.Addons;
import io.kamaji.api.tenant.AddonsStatus;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.model.exposure.RouteReport;
import io.kamaji.model.guest.GuestObjects;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.workload.KonnectivityServer;
import io.kamaji.value.SecretData;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of status that names konnectivity's objects. */
record KonnectivityEntry(StoredEntries entries, AddonsStatus.@Nullable Konnectivity old) {
  private static final AddonsStatus.Konnectivity OFF =
      new AddonsStatus.Konnectivity(false, null, null, null, null, null, null, null, null);

  /** Call it only once the pass has applied the objects in both clusters. */
  AddonsStatus.Konnectivity of(Addons.@Nullable Konnectivity wanted) {
    Findings findings = entries.findings();
    if (wanted == null) {
      return OFF;
    }
    ConfigMap egress =
        findings
            .last(Finding.WorkloadApplied.class)
            .flatMap(Finding.WorkloadApplied::egressSelector)
            .orElseThrow();
    Optional<Finding.RoutesApplied> routes = findings.last(Finding.RoutesApplied.class);
    AddonsStatus.Konnectivity before = requireNonNullElse(old, OFF);
    String mode = wanted.agent().mode().name();
    AddonsStatus.Agent agent = before.agent();
    return new AddonsStatus.Konnectivity(
        true,
        new AddonsStatus.StoredConfigMap(
            egress.getMetadata().getName(), SecretData.checksumOfText(egress.getData())),
        entries.secret(
            TenantSecret.KONNECTIVITY_CERTIFICATE, before, AddonsStatus.Konnectivity::certificate),
        entries.secret(
            TenantSecret.KONNECTIVITY_KUBECONFIG, before, AddonsStatus.Konnectivity::kubeconfig),
        new AddonsStatus.GuestReference(KonnectivityServer.AGENT, GuestObjects.KUBE_SYSTEM, null),
        new AddonsStatus.GuestReference(Leaves.KONNECTIVITY_USER, null, null),
        agent != null && mode.equals(agent.mode())
            ? agent
            : new AddonsStatus.Agent(
                KonnectivityServer.AGENT, GuestObjects.KUBE_SYSTEM, mode, entries.now()),
        StatusReport.service(
            findings.last(Finding.ServiceApplied.class).orElseThrow().service(),
            wanted.server().port()),
        routes.isEmpty()
            ? before.gateway()
            : routes.get().tunnelRoute().map(RouteReport::status).orElse(null));
  }
}
