package io.kamaji.model.view;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DriverCapabilities;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.exposure.AdvertisedHost;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.Routes;
import io.kamaji.model.fleet.ClassBackups;
import io.kamaji.model.guest.GuestObjects;
import io.kamaji.model.guest.KubeadmConfig;
import io.kamaji.model.guest.KubernetesEndpoints;
import io.kamaji.model.guest.WriteLimits;
import io.kamaji.model.network.EgressRules;
import io.kamaji.model.network.ManagementRanges;
import io.kamaji.model.network.StoreRoute;
import io.kamaji.model.network.TenantIsolation;
import io.kamaji.model.network.TenantNetworkPolicy;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.storage.EncryptionSecret;
import io.kamaji.model.storage.KeyRing;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tunnel.TunnelAgent;
import io.kamaji.model.workload.Availability;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.model.workload.Kine;
import io.kamaji.model.workload.KineOptions;
import io.kamaji.model.workload.KonnectivityServer;
import io.kamaji.model.workload.PodInputs;
import io.kamaji.model.workload.Scraping;
import io.kamaji.model.workload.StoreWiring;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The objects that the operator would make, except Secrets, with placeholder addresses. */
public record Rendering(Tenant tenant, List<DataStore> stores) {
  private static final String ADDRESS = "192.0.2.1";
  private static final String IPV6_ADDRESS = "2001:db8::1";
  private static final HostPort STORE = new HostPort("datastore.invalid", 2379);
  private static final HostPort WEBHOOK = new HostPort("webhook.invalid", 443);

  public List<HasMetadata> inManagementCluster() {
    StoreNames names = StoreSecrets.names(tenant.storageState(), SecretData.EMPTY, driver());
    Map<TenantSecret, SecretData> secrets = new EnumMap<>(TenantSecret.class);
    secrets.put(
        TenantSecret.DATASTORE_CONFIG,
        StoreSecrets.config(names, () -> "").next(SecretData.EMPTY, false));
    if (tenant.spec().encrypts()) {
      secrets.put(
          TenantSecret.ENCRYPTION,
          new EncryptionSecret(SecretData.EMPTY)
              .with(KeyRing.startingWith(new KeyRing.Key("key", ""))));
    }
    List<StoreWiring.EtcdOverride> overrides =
        tenant.spec().dataStoreOverrides().stream()
            .map(
                override ->
                    new StoreWiring.EtcdOverride(
                        requireNonNullElse(override.resource(), ""),
                        endpointsOf(requireNonNullElse(override.dataStore(), ""))))
            .toList();
    Deployment deployment =
        ControlPlaneDeployment.of(
            tenant,
            new PodInputs(
                host().forPods(tenant, Optional.empty()),
                new StoreWiring(
                    storeName(),
                    driver(),
                    endpointsOf(storeName()),
                    names.schema(),
                    overrides,
                    Kine.DEFAULT_IMAGE,
                    new KineOptions(
                        store(storeName()).filter(DataStoreSpec::verifiesCaOnly).isPresent(), 1)),
                secrets));
    return Stream.<Optional<? extends HasMetadata>>of(
            Optional.of(ControlPlaneService.of(tenant)),
            Optional.of(deployment),
            Optional.of(KubeadmConfig.configMap(tenant, endpoint(), endpointsOf(storeName()))),
            KonnectivityServer.egressSelector(tenant),
            Availability.budget(
                tenant, deployment.getSpec().getTemplate().getMetadata().getLabels(), List.of()),
            Routes.ingress(tenant),
            Routes.api(tenant),
            Routes.konnectivity(tenant),
            Routes.sharedKonnectivity(tenant),
            Routes.tunnel(tenant),
            TenantNetworkPolicy.of(tenant, egress()),
            Scraping.podMonitor(tenant),
            new ClassBackups(tenant).settings().map(new ClassBackups(tenant)::schedule))
        .<HasMetadata>flatMap(Optional::stream)
        .toList();
  }

  public List<HasMetadata> withWholeSpec() {
    TenantControlPlane whole = new TenantControlPlane();
    whole.setMetadata(HostObjects.named(tenant.namespace(), tenant.name()).build());
    whole.setSpec(tenant.spec());
    return List.of(whole);
  }

  public List<HasMetadata> inside() {
    var callback = new WriteLimits.Callback(WEBHOOK, "");
    GuestPlan objects =
        GuestObjects.plan(tenant, endpoint(), "", endpointsOf(storeName()), callback, false);
    Deployment deployment = ControlPlaneDeployment.of(tenant, PodInputs.blank(driver()));
    GuestPlan endpoints =
        KubernetesEndpoints.plan(tenant, host(), new Rollout(deployment, List.of()));
    return GuestObjects.joined(objects, TunnelAgent.plan(tenant), endpoints).present().stream()
        .map(GuestPlan.Item::object)
        .toList();
  }

  private Optional<EgressRules> egress() {
    if (!new TenantIsolation(tenant).hasEgressRules(Optional.empty(), false)) {
      return Optional.empty();
    }
    return Optional.of(
        EgressRules.of(
            tenant,
            ManagementRanges.UNKNOWN,
            new EgressRules.Webhook("kamaji-system", 9443, /* hostNetwork= */ false),
            List.of(new StoreRoute.ToPods("datastore", new IntOrString(STORE.port())))));
  }

  private AdvertisedHost host() {
    String address = endpoint().advertised().host();
    return AdvertisedHost.ofAgents(tenant, address)
        .orElse(new AdvertisedHost(address, List.of(address)));
  }

  private Endpoint endpoint() {
    return Endpoint.of(tenant, service());
  }

  private Service service() {
    Service service = ControlPlaneService.of(tenant);
    service.getSpec().setClusterIPs(List.of(ADDRESS, IPV6_ADDRESS));
    List<LoadBalancerIngress> balancers =
        Stream.of(ADDRESS, IPV6_ADDRESS)
            .map(ip -> new LoadBalancerIngress(null, ip, null, List.of()))
            .toList();
    service.setStatus(new ServiceStatus(List.of(), new LoadBalancerStatus(balancers)));
    return service;
  }

  private String storeName() {
    return tenant.storageState().boundOrRequestedStore().orElse("default");
  }

  private DataStoreSpec.Kind driver() {
    return store(storeName()).map(DataStoreSpec::driver).orElse(DriverCapabilities.DEFAULT_DRIVER);
  }

  private List<HostPort> endpointsOf(String name) {
    Supplier<InvalidField> malformed =
        () -> new InvalidField("spec.endpoints", "of DataStore " + name + " must be HOST:PORT");
    return store(name).map(DataStoreSpec::endpoints).orElse(List.of(STORE.toString())).stream()
        .map(text -> HostPort.parse(text).orElseThrow(malformed))
        .toList();
  }

  private Optional<DataStoreSpec> store(String name) {
    return stores.stream()
        .filter(store -> store.getMetadata().getName().equals(name))
        .findFirst()
        .map(DataStore::getSpec);
  }
}
