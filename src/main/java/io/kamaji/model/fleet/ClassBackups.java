package io.kamaji.model.fleet;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.api.backup.ScheduleSpec;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.ClassTemplate;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.pki.Digests;
import io.kamaji.value.PreservedField;
import io.kamaji.value.SecretContent;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;

/** The schedule and the key with which a class has one of its tenants backed up. */
public record ClassBackups(Tenant tenant) {
  private static final String COMPONENT = "class-backup";
  private static final String ENTRY = "key";

  /** A user can suspend the schedule, as during an incident. */
  public static final PreservedField SUSPEND =
      (live, wanted) ->
          wanted.withObjectProperty("spec").put("suspend", live.at("/spec/suspend").asBoolean());

  public Optional<ClassTemplate.Backup> settings() {
    return settingsOf(tenant.resource());
  }

  /** Unlike its protections, a tenant's backups end when it gives up the class that made them. */
  public Optional<String> warningOnChangeFrom(TenantControlPlane stored) {
    if (settingsOf(stored).isEmpty() || settings().isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        "spec.className: this ends the backups that the tenant's class made. The archives and"
            + " their key stay; for further ones, create a TenantBackupSchedule");
  }

  private static Optional<ClassTemplate.Backup> settingsOf(TenantControlPlane resource) {
    return resource.binding().flatMap(binding -> binding.template().backups());
  }

  /** Of both the schedule and the Secret. A schedule's name has at most 63 characters. */
  public String name() {
    String name = tenant.name() + "-" + COMPONENT;
    return name.length() <= 63
        ? name
        : name.substring(0, 54) + "-" + Digests.sha256(name).substring(0, 8);
  }

  public TenantBackupSchedule schedule(ClassTemplate.Backup settings) {
    TenantBackupSchedule schedule = new TenantBackupSchedule();
    schedule.setMetadata(
        HostObjects.metadata(tenant, name(), COMPONENT, AdditionalMetadata.NONE).build());
    schedule.setSpec(
        new ScheduleSpec(
            tenant.name(),
            settings.schedule(),
            settings.location(),
            new KeySecret(name(), ENTRY),
            settings.keep(),
            false));
    return schedule;
  }

  /**
   * It has no owner, since the archives that it opens outlive the tenant. So clusterctl must be
   * told to move it.
   */
  public ObjectMeta keyMetadata() {
    ObjectMetaBuilder metadata =
        HostObjects.named(tenant.namespace(), name())
            .withLabels(HostObjects.labels(tenant, COMPONENT));
    if (Annotations.on(tenant.resource(), Annotations.MAPPED).isPresent()) {
      metadata.addToLabels(ClusterApi.MOVE, "");
    }
    return metadata.build();
  }

  public static SecretContent key(SecureRandom random) {
    return (stored, rotate) -> {
      if (stored.has(ENTRY)) {
        return stored;
      }
      byte[] key = new byte[32];
      random.nextBytes(key);
      return stored.with(ENTRY, Base64.getEncoder().encodeToString(key));
    };
  }
}
