package io.kamaji.model.capi;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.capi.Placement;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.TenantStorageState;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which TenantControlPlane is a control plane's. */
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

  /** A remote one keeps its first name, although a move changes the UID. */
  public String name() {
    return isRemote()
        ? Annotations.on(controlPlane, Annotations.REMOTE_NAME)
            .filter(Text::isDnsName)
            .orElseGet(this::nameAfterUid)
        : controlPlane.getMetadata().getName();
  }

  /**
   * A restore drops owners, so a local tenant is also known by what it has from a control plane.
   */
  public boolean owns(TenantControlPlane tenant) {
    if (isRemote()) {
      return MappingRecord.of(tenant)
          .map(mapped -> mapped.controlPlane().equals(key()))
          .orElse(name().equals(nameAfterUid()));
    }
    return mayControl(tenant)
        && (tenant.hasOwnerReferenceFor(controlPlane)
            || MappingRecord.of(tenant)
                .filter(mapped -> mapped.controlPlane().equals(key()))
                .isPresent()
            || clusterName(controlPlane)
                .filter(name -> clusterName(tenant).equals(Optional.of(name)))
                .isPresent()
            || isRestoredInPlaceOfOurs(tenant));
  }

  /** For a tenant that is not {@link #owns ours}. */
  public Blocked conflictOverTenant(TenantControlPlane tenant) {
    return conflict(
        tenant,
        isRemote() || !mayControl(tenant)
            ? "Remove it, or give this control plane another name."
            : "Give this control plane another name; or, to have it adopt that tenant and delete it"
                + " one day, label the tenant "
                + ClusterApi.CLUSTER_NAME
                + "="
                + clusterName(controlPlane).orElse("CLUSTER")
                + ".");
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
    return new Blocked(
        "NameConflict",
        "%s %s/%s belongs to %s. %s"
            .formatted(
                object.getKind(),
                object.getMetadata().getNamespace(),
                object.getMetadata().getName(),
                holder,
                remedy));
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
    OwnerReference ours =
        new OwnerReferenceBuilder()
            .withApiVersion(controlPlane.getApiVersion())
            .withKind(controlPlane.getKind())
            .withName(owner.getName())
            .withUid(owner.getUid())
            .withController(true)
            .withBlockOwnerDeletion(true)
            .build();
    return Stream.concat(
            object.getOwnerReferences().stream()
                .filter(other -> !other.getUid().equals(owner.getUid())),
            Stream.of(ours))
        .toList();
  }

  String key() {
    return controlPlane.getMetadata().getNamespace() + "/" + controlPlane.getMetadata().getName();
  }

  /** A restore with new keys, or from another tenant's archive, brings no labels. */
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
