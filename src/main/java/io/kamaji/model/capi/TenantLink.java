package io.kamaji.model.capi;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.kamaji.api.Annotations;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.capi.Placement;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.TenantStorageState;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which TenantControlPlane belongs to a control plane. */
public record TenantLink(KamajiControlPlane controlPlane) {
  public boolean isRemote() {
    return controlPlane.remote().isPresent();
  }

  public String namespace() {
    return controlPlane
        .remote()
        .map(Placement.Remote::deploymentNamespace)
        .orElse(controlPlane.getMetadata().getNamespace());
  }

  /** A remote tenant's name is recorded, because it comes from a UID that a move changes. */
  public String name() {
    return isRemote()
        ? Annotations.on(controlPlane, Annotations.REMOTE_NAME)
            .filter(Text::isDnsName)
            .orElseGet(this::nameAfterUid)
        : controlPlane.getMetadata().getName();
  }

  /**
   * Whether the tenant is this control plane's. A restore drops owner references, so a local tenant
   * is also recognised by its {@link MappingRecord} record or its Cluster label.
   */
  public boolean owns(TenantControlPlane tenant) {
    Optional<String> mappedFrom = MappingRecord.of(tenant).map(MappingRecord::controlPlane);
    if (isRemote()) {
      return mappedFrom.map(key()::equals).orElse(name().equals(nameAfterUid()));
    }
    Optional<String> cluster = clusterName(controlPlane);
    return mayControl(tenant)
        && (tenant.hasOwnerReferenceFor(controlPlane)
            || mappedFrom.equals(Optional.of(key()))
            || (cluster.isPresent() && cluster.equals(clusterName(tenant)))
            || isRestoredInPlaceOfOurs(tenant));
  }

  /** The error for a tenant that has the right name but that {@link #owns} rejects. */
  public Blocked conflictOverTenant(TenantControlPlane tenant) {
    if (isRemote() || !mayControl(tenant)) {
      return conflict(tenant, "Remove it, or give this control plane another name.");
    }
    String label = ClusterApi.CLUSTER_NAME + "=" + clusterName(controlPlane).orElse("CLUSTER");
    return conflict(
        tenant,
        "Give this control plane another name; or, to have it adopt that tenant and delete it one day, label the tenant %s."
            .formatted(label));
  }

  /** Whether Kamaji's provider made the tenant, and we have yet to write to it. */
  public boolean inherits(TenantControlPlane tenant) {
    return MappingRecord.of(tenant).isEmpty()
        && (isRemote() || tenant.hasOwnerReferenceFor(controlPlane));
  }

  public Blocked conflict(HasMetadata object, String remedy) {
    String holder =
        controllerOf(object)
            .map(owner -> owner.getKind() + " " + owner.getName())
            .orElse("someone else");
    String name = object.getMetadata().getNamespace() + "/" + object.getMetadata().getName();
    return new Blocked(
        "NameConflict",
        "%s %s belongs to %s. %s".formatted(object.getKind(), name, holder, remedy));
  }

  boolean mayControl(HasMetadata object) {
    return controllerOf(object)
        .filter(owner -> !owner.getUid().equals(controlPlane.getMetadata().getUid()))
        .isEmpty();
  }

  /** The object's owners, with the control plane as its controller. */
  List<OwnerReference> ownersOf(ObjectMeta object) {
    ObjectMeta owner = controlPlane.getMetadata();
    if (object.getOwnerReferences().stream().anyMatch(TenantLink::controls)) {
      return object.getOwnerReferences();
    }

    return Stream.concat(
            object.getOwnerReferences().stream()
                .filter(other -> !other.getUid().equals(owner.getUid())),
            Stream.of(HostObjects.controllerReference(controlPlane)))
        .toList();
  }

  String key() {
    return controlPlane.getMetadata().getNamespace() + "/" + controlPlane.getMetadata().getName();
  }

  /** Covers a restore with new keys, or from another tenant's archive, which brings no labels. */
  private boolean isRestoredInPlaceOfOurs(TenantControlPlane tenant) {
    return new TenantStorageState(tenant).restore().isPresent()
        && new TenantReplacement(controlPlane).hasServed(Optional.empty());
  }

  private static Optional<String> clusterName(HasMetadata object) {
    return Text.given(object.getMetadata().getLabels().get(ClusterApi.CLUSTER_NAME));
  }

  private String nameAfterUid() {
    return "kcp-" + controlPlane.getMetadata().getUid();
  }

  private static Optional<OwnerReference> controllerOf(HasMetadata object) {
    return object.getMetadata().getOwnerReferences().stream()
        .filter(TenantLink::controls)
        .findFirst();
  }

  private static boolean controls(OwnerReference owner) {
    return Boolean.TRUE.equals(owner.getController());
  }
}
