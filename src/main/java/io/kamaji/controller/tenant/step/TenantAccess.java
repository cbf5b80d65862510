package io.kamaji.controller.tenant.step;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.kamaji.api.Annotations;
import io.kamaji.guest.GuestAccess;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.ServerNames;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Credential;
import io.kamaji.value.ClientKind;
import io.kamaji.value.HostPort;
import io.kamaji.value.Kubeconfig;
import java.util.List;
import java.util.stream.Stream;

/** How the operator reaches a tenant's API server, with the keys that this pass has ensured. */
public record TenantAccess(
    Tenant tenant,
    Service service,
    List<Pod> pods,
    Endpoint endpoint,
    CertificateStep.Issued issued) {
  private static final String SUPER_ADMIN = "super-admin.conf";

  GuestAccess asConfiguredUser() {
    return withKey(
        Annotations.on(tenant.resource(), Annotations.KUBECONFIG_SECRET_KEY)
            .flatMap(Text::given)
            .orElse(SUPER_ADMIN));
  }

  public GuestAccess asSuperAdmin() {
    return withKey(SUPER_ADMIN);
  }

  private GuestAccess withKey(String key) {
    Kubeconfig kubeconfig =
        Kubeconfig.parse(
                requireNonNull(issued.secrets().get(TenantSecret.ADMIN_KUBECONFIG)).text(key))
            .orElseThrow(
                () ->
                    new Blocked(
                        "KubeconfigKeyMissing",
                        "Annotation %s names \"%s\", which is not a kubeconfig in the admin Secret."
                            .formatted(Annotations.KUBECONFIG_SECRET_KEY, key)));
    return new GuestAccess(
        // By this name, a call that arrives as the pods stop does not wake the tenant again.
        new ServerNames(tenant)
            .inside(ClientKind.BACKGROUND)
            .map(name -> new HostPort(name, tenant.port()))
            .orElse(tenant.serviceAddress()),
        addresses(),
        issued.ca().bundle(),
        Credential.parse(kubeconfig.certificate(), kubeconfig.key()));
  }

  // The Service's IPs need no DNS, but an operator that runs outside the cluster may have no route
  // to them, and so tries the tenant's endpoint first.
  private List<HostPort> addresses() {
    List<HostPort> internal =
        ControlPlaneService.ips(service, pods).stream()
            .map(ip -> new HostPort(ip, tenant.port()))
            .toList();
    boolean inPod = System.getenv("KUBERNETES_SERVICE_HOST") != null;
    return inPod && !internal.isEmpty()
        ? internal
        : Stream.concat(Stream.of(endpoint.address()), internal.stream()).distinct().toList();
  }
}
