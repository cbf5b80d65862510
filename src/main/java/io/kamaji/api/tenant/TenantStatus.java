package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.json.EmptyIfAbsent;
import io.kamaji.value.StoreUsage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the operator reports about a tenant. Steps of one pass never pass data through it. */
public record TenantStatus(
    @JsonPropertyDescription("Generation of the spec that the last complete pass applied.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription(
            "What is done, and what the tenant is waiting for. Ready sums up the others.")
        @EmptyIfAbsent
        List<Condition> conditions,
    @JsonPropertyDescription("Address and port of the API server.")
        @Nullable String controlPlaneEndpoint,
    @JsonPropertyDescription("The tenant's place in its DataStore.") @Nullable Storage storage,
    @JsonPropertyDescription("The Secrets that hold certificates and keys.")
        @Nullable Certificates certificates,
    @JsonPropertyDescription("The Secrets that hold kubeconfigs.") @Nullable Kubeconfigs kubeconfig,
    @JsonPropertyDescription("The running version and the objects in the management cluster.")
        @Nullable ResourcesStatus kubernetesResources,
    @JsonPropertyDescription("The ConfigMap with a copy of the kubeadm configuration.")
        @Nullable KubeadmConfig kubeadmconfig,
    @JsonPropertyDescription("What was written inside the tenant for kubeadm.")
        @Nullable KubeadmPhases kubeadmPhase,
    @JsonPropertyDescription("The components inside the tenant.") @Nullable AddonsStatus addons,
    @JsonPropertyDescription("Whether the tenant sleeps, if spec.sleep lets it.")
        @Nullable SleepStatus sleep,
    @JsonPropertyDescription("When the tenant was taken over from Kamaji, if it was.")
        @Nullable String adopted,
    @JsonPropertyDescription("What the tenant's class has given it. The spec is laid over this.")
        @Nullable ClassBinding tenantClass) {

  public static final TenantStatus EMPTY =
      new TenantStatus(
          null, List.of(), null, null, null, null, null, null, null, null, null, null, null);

  public TenantStatus withClass(@Nullable ClassBinding binding) {
    return new TenantStatus(
        observedGeneration,
        conditions,
        controlPlaneEndpoint,
        storage,
        certificates,
        kubeconfig,
        kubernetesResources,
        kubeadmconfig,
        kubeadmPhase,
        addons,
        sleep,
        adopted,
        binding);
  }

  public Optional<ResourcesStatus.VersionStatus> version() {
    return Optional.ofNullable(kubernetesResources).map(ResourcesStatus::version);
  }

  public Optional<TenantState> state() {
    return version().map(ResourcesStatus.VersionStatus::status);
  }

  /** It is in status because a class grants what the tenant's author might not write. */
  public record ClassBinding(
      @JsonPropertyDescription("Name of the class.") @Required String name,
      @JsonPropertyDescription("The revision of the class that the tenant has.") @Required
          String revision,
      @JsonPropertyDescription("The class's current revision when the tenant was given this one.")
          @Required
          String base,
      @JsonPropertyDescription("Whether the tenant is trying the revision for a wave.") @Required
          Trial trial,
      @JsonPropertyDescription("When it was given the revision.") @Required String since,
      @JsonPropertyDescription("The class's spec.template at that revision.") @Required
          ClassTemplate template) {
    public ClassBinding with(Trial next) {
      return new ClassBinding(name, revision, base, next, since, template);
    }

    public boolean awaitsVerdict() {
      return trial == Trial.Pending || trial == Trial.Running;
    }
  }

  public enum Trial {
    None,
    /** No pass has seen the revision, so the conditions are still about the one before. */
    Pending,
    Running,
    Passed
  }

  public record StoredSecret(
      @JsonPropertyDescription("Name of the Secret.") @Nullable String secretName,
      @JsonPropertyDescription("MD5 of its values.") @Nullable String checksum,
      @JsonPropertyDescription("When the checksum last changed.") @Nullable String lastUpdate) {}

  public record Storage(
      @JsonPropertyDescription("Driver of the DataStore.") @Nullable String driver,
      @JsonPropertyDescription("The DataStore in use.") @Nullable String dataStoreName,
      @JsonPropertyDescription("The Secret with the schema and user.")
          @Nullable StorageConfig config,
      @JsonPropertyDescription("The schema and user that exist in the store.")
          @Nullable StorageSetup setup,
      @JsonPropertyDescription("The Secret with the client certificate for the store.")
          @Nullable StoredSecret certificate,
      @JsonPropertyDescription(
              "The other DataStores that hold data of the tenant: overrides, and copies that"
                  + " migrations left. They are cleaned with it.")
          @EmptyIfAbsent
          List<String> otherDataStores,
      @JsonPropertyDescription(
              "The DataStores of spec.dataStoreOverrides that have taken the tenant.")
          @EmptyIfAbsent
          List<String> overrideDataStores,
      @JsonPropertyDescription(
              "What the tenant keeps in its stores. It changes only on a move of a tenth.")
          @Nullable StoreUsage usage,
      @JsonPropertyDescription("The last move between DataStores.")
          @Nullable MigrationStatus migration) {
    public static final Storage EMPTY =
        new Storage(null, null, null, null, null, List.of(), List.of(), null, null);
  }

  public record StorageConfig(
      @JsonPropertyDescription("Name of the Secret.") @Nullable String secretName,
      @JsonPropertyDescription("MD5 of its values.") @Nullable String checksum) {}

  public record StorageSetup(
      @JsonPropertyDescription("The tenant's schema.") @Nullable String schema,
      @JsonPropertyDescription("The tenant's user.") @Nullable String user,
      @JsonPropertyDescription("Checksum of the configuration that was provisioned.")
          @Nullable String checksum,
      @JsonPropertyDescription("When the checksum last changed.") @Nullable String lastUpdate) {}

  public record Certificates(
      @JsonPropertyDescription("The cluster's CA.") @Nullable StoredSecret ca,
      @JsonPropertyDescription("The API server's serving certificate.")
          @Nullable StoredSecret apiServer,
      @JsonPropertyDescription("The API server's client certificate for kubelets.")
          @Nullable StoredSecret apiServerKubeletClient,
      @JsonPropertyDescription("The CA for aggregated API servers.")
          @Nullable StoredSecret frontProxyCA,
      @JsonPropertyDescription("The API server's client certificate for aggregated API servers.")
          @Nullable StoredSecret frontProxyClient,
      @JsonPropertyDescription("The key that signs service-account tokens.")
          @Nullable StoredSecret sa,
      @JsonPropertyDescription("Never written; see storage.certificate.")
          @Nullable EtcdCertificates etcd) {}

  public record EtcdCertificates(
      @JsonPropertyDescription("Never written.") @Nullable StoredSecret apiServer,
      @JsonPropertyDescription("Never written.") @Nullable StoredSecret ca) {}

  public record Kubeconfigs(
      @JsonPropertyDescription(
              "For administrators: admin.conf, super-admin.conf, and their .svc forms for use"
                  + " inside the management cluster.")
          @Nullable StoredSecret admin,
      @JsonPropertyDescription("For the controller manager.")
          @Nullable StoredSecret controllerManager,
      @JsonPropertyDescription("For the scheduler.") @Nullable StoredSecret scheduler) {}

  public record KubeadmConfig(
      @JsonPropertyDescription("Name of the ConfigMap.") @Nullable String configmapName,
      @JsonPropertyDescription("MD5 of its values.") @Nullable String checksum,
      @JsonPropertyDescription("When the checksum last changed.") @Nullable String lastUpdate) {}

  public record KubeadmPhases(
      @JsonPropertyDescription("The cluster-info ConfigMap, which joining workers read.") @Required
          KubeadmPhase bootstrapToken) {}

  public record KubeadmPhase(
      @JsonPropertyDescription("MD5 of the values that were written.") @Nullable String checksum,
      @JsonPropertyDescription("When the checksum last changed.") @Nullable String lastUpdate) {}
}
