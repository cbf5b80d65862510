package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.kamaji.json.EmptyIfAbsent;
import io.kamaji.json.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a TenantClass gives its tenants. A field that a tenant also has is at the same path. */
public record ClassTemplate(
    @JsonPropertyDescription("Chooses the DataStore of each new tenant that names none.")
        @Nullable LabelSelector dataStoreSelector,
    @JsonPropertyDescription(TenantSpec.QUOTA) TenantSpec.@Nullable StoreQuota dataStoreQuota,
    @JsonPropertyDescription(TenantSpec.DELETION)
        TenantSpec.@Nullable DeletionPolicy dataStoreDeletionPolicy,
    @JsonPropertyDescription("The pods and the way to reach them.") @Nullable Plane controlPlane,
    @JsonPropertyDescription("Components and manifests to run inside each tenant.")
        @Nullable Addons addons,
    @JsonPropertyDescription(TenantSpec.ENCRYPTION) TenantSpec.@Nullable Encryption encryption,
    @JsonPropertyDescription(Oidc.DESCRIPTION) @Nullable Oidc oidc,
    @JsonPropertyDescription(Audit.DESCRIPTION) @Nullable Audit audit,
    @JsonPropertyDescription(TenantSpec.ISOLATION) TenantSpec.@Nullable Isolation networkPolicy,
    @JsonPropertyDescription(Sleep.DESCRIPTION) @Nullable Sleep sleep,
    @JsonPropertyDescription(TenantSpec.METRICS) TenantSpec.@Nullable Metrics metrics,
    @JsonPropertyDescription("Gives each tenant a TenantBackupSchedule, and a key of its own.")
        @Nullable Backup backup,
    @JsonPropertyDescription(
            "At most one release of each minor version, such as v1.34.3. A tenant with"
                + " kubernetes.followPatchRelease runs the one of its minor, if that is newer.")
        @Size(max = 32)
        @EmptyIfAbsent
        List<String> patchReleases) {
  public static final ClassTemplate EMPTY = Json.read(Json.object(), ClassTemplate.class);

  public record Plane(
      @JsonPropertyDescription("The Deployment of each tenant.")
          @Nullable DeploymentSettings deployment,
      @JsonPropertyDescription("The Service of each tenant that names no other serviceType.")
          @Nullable ClassService service,
      @JsonPropertyDescription(
              "Puts each tenant that names no serviceType behind the shared address.")
          @Nullable SharedAddressSettings sharedAddress) {}

  public record ClassService(
      @JsonPropertyDescription("Metadata to add to the Service.")
          @Nullable AdditionalMetadata additionalMetadata,
      @JsonPropertyDescription("Whether a load balancer also gets node ports. Defaults to true.")
          @Nullable Boolean allocateLoadBalancerNodePorts,
      @JsonPropertyDescription(
              "Defaults to ClusterIP with a shared address, and otherwise to LoadBalancer.")
          ControlPlane.@Nullable ServiceType serviceType) {}

  public record Backup(
      @JsonPropertyDescription("False removes the schedules. Their archives and keys stay.")
          @Nullable Boolean enabled,
      @JsonPropertyDescription("The five fields of cron, in UTC, or a word such as @daily.")
          @Required
          @Size(max = 200)
          String schedule,
      @JsonPropertyDescription("Name of the BackupLocation.") @Required @Size(max = 253)
          String location,
      @JsonPropertyDescription(
              "How many completed backups of each tenant stay. Left out, it stays as it last was,"
                  + " and is 7 at first.")
          @Min(1)
          @Nullable Integer keep) {}

  public Optional<Backup> backups() {
    return Optional.ofNullable(backup).filter(found -> !Boolean.FALSE.equals(found.enabled()));
  }

  /** Whether it says how its tenants are reached. */
  public boolean choosesExposure() {
    return controlPlane != null
        && (controlPlane.service() != null || controlPlane.sharedAddress() != null);
  }
}
