package io.kamaji.model.deletion;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.deletion.TenantDeletion.Owner;
import io.kamaji.value.SecretCreator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DeletionCauseTest {
  private static final CrdState PRESENT = new CrdState("crd", false);
  private static final CrdState GOING = new CrdState("crd", true);
  private static final CrdState ABSENT = CrdState.of(Optional.empty());
  private static final String DELETING = "deletionTimestamp: '2030-01-01T00:00:00Z'";
  private static final String OF_CONTROL_PLANE =
      "ownerReferences: [{apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, kind:"
          + " KamajiControlPlane, name: alpha, uid: plane, controller: true}]";
  private static final String MAPPED = "annotations: {kamaji.clastix.io/mapped: '{}'}";
  private static final String SAW_PLANE = "annotations: {kamaji.clastix.io/owner-seen: own/plane}";
  private static final String SAW_CLUSTER =
      "annotations: {kamaji.clastix.io/owner-seen: own/cluster/crd}";

  @ParameterizedTest
  @EnumSource
  void onlyAnOrderDestroys(DeletionCause deletion) {
    assertThat(deletion.retains()).isEqualTo(deletion != DeletionCause.Ordered);
    assertThat(deletion.explanation().isEmpty()).isNotEqualTo(deletion.mustBeRecorded());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name: alpha                                                       | Ordered
          finalizers: [foregroundDeletion]                                  | Ordered
          finalizers: [orphan]                                              | Orphaned
          annotations: {clusterctl.cluster.x-k8s.io/delete-for-move: ""}    | Moved
          annotations: {kamaji.clastix.io/retained-because: Paused}         | Paused
          annotations: {kamaji.clastix.io/retained-because: Ordered}        | OwnerLost
          annotations: {kamaji.clastix.io/retained-because: FromTheFuture}  | OwnerLost
          """)
  void whatTheObjectItselfShows(String metadata, DeletionCause expected) {
    assertThat(decide(tenant(metadata), Optional.empty())).isEqualTo(expected);
    assertThat(decide(controlPlane(metadata), cluster("{}"), PRESENT)).isEqualTo(expected);
  }

  @Test
  void thePolicyRetains() {
    String policy = "spec: {dataStoreDeletionPolicy: Retain}";
    String object = "metadata: {uid: own, " + DELETING + "}";

    assertThat(decide(read(TenantControlPlane.class, object, policy), Optional.empty()))
        .isEqualTo(DeletionCause.RetainPolicy);
    assertThat(decide(read(KamajiControlPlane.class, object, policy), cluster("{}"), PRESENT))
        .isEqualTo(DeletionCause.RetainPolicy);
  }

  @Test
  void aCrdThatGoesRetains() {
    assertThat(new TenantDeletion(tenant(), GOING, List.of(), Optional.empty()).decide())
        .isEqualTo(DeletionCause.CrdDeleted);
    assertThat(
            new ControlPlaneDeletion(
                    controlPlane(), GOING, cluster("{}"), PRESENT, List.of(), Optional.empty())
                .decide())
        .isEqualTo(DeletionCause.CrdDeleted);
    assertThat(decide(controlPlane(), cluster("{}"), GOING)).isEqualTo(DeletionCause.CrdDeleted);
    assertThat(decide(controlPlane(SAW_CLUSTER), Optional.empty(), ABSENT))
        .isEqualTo(DeletionCause.CrdDeleted);
    assertThat(decide(controlPlane("ownerReferences: []"), Optional.empty(), ABSENT))
        .as("it never had a Cluster")
        .isEqualTo(DeletionCause.Ordered);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ownerReferences: [{uid: own, controller: true}]     | Ordered
          ownerReferences: [{uid: sealer, controller: true}]  | Ordered
          annotations: {kamaji.clastix.io/made-by: user}      | Ordered
          annotations: {kamaji.clastix.io/made-by: operator}  | Orphaned
          name: from-an-earlier-release                       | Orphaned
          """)
  void aSecretOfOursWithNoOwnerShowsOrphaningAfterTheFinalizerHasGone(
      String metadata, DeletionCause expected) {
    List<Secret> secrets =
        List.of(
            secret(
                metadata,
                "labels: {kamaji.clastix.io/project: kamaji, kamaji.clastix.io/component: capi}"));

    assertThat(new TenantDeletion(tenant(), PRESENT, secrets, Optional.empty()).decide())
        .isEqualTo(expected);
    assertThat(
            new ControlPlaneDeletion(
                    controlPlane(), PRESENT, cluster("{}"), PRESENT, secrets, Optional.empty())
                .decide())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec: {paused: true}                                    | Paused
          metadata: {annotations: {cluster.x-k8s.io/paused: ""}}  | Paused
          metadata: {deletionTimestamp: now}                      | Ordered
          metadata: {deletionTimestamp: now, finalizers: [orphan]} | ClusterOrphaned
          metadata: {uid: namesake}                               | OwnerLost
          """)
  void whatAControlPlanesClusterShows(String cluster, DeletionCause expected) {
    assertThat(decide(controlPlane(), cluster(cluster), PRESENT)).isEqualTo(expected);
  }

  @Test
  void aControlPlanesOwnPauseRetains() {
    assertThat(
            decide(
                controlPlane("annotations: {cluster.x-k8s.io/paused: ''}"), cluster("{}"), PRESENT))
        .isEqualTo(DeletionCause.Paused);
  }

  @Test
  void aClusterThatGoesWithoutOwningItsControlPlaneHasOrphanedIt() {
    KamajiControlPlane ownerless = controlPlane("ownerReferences: []");

    assertThat(decide(ownerless, cluster("metadata: {" + DELETING + "}"), PRESENT))
        .isEqualTo(DeletionCause.ClusterOrphaned);
    assertThat(decide(ownerless, Optional.empty(), PRESENT)).isEqualTo(DeletionCause.Ordered);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
[]               | {deletionTimestamp: now} | ClusterOrphaned
[]               |                          | ClusterOrphaned
[]               | {name: restored}         | Ordered
[{uid: cluster}] | {deletionTimestamp: now} | Ordered
""")
  void theMarkerShowsThatEvenIfTheClusterOwnsItsControlPlaneAgain(
      String owners, String cluster, DeletionCause expected) {
    Secret marker =
        secret("labels: {kamaji.clastix.io/secret: orphan-marker}", "ownerReferences: " + owners);

    assertThat(
            new ControlPlaneDeletion(
                    controlPlane(SAW_CLUSTER),
                    PRESENT,
                    Optional.ofNullable(cluster).flatMap(edit -> cluster("metadata: " + edit)),
                    PRESENT,
                    List.of(),
                    Optional.of(marker))
                .decide())
        .isEqualTo(expected);
  }

  @Test
  void aClusterThatIsGoneWasDeletedOnlyIfThisControlPlaneSawItUnderThisCrd() {
    assertThat(decide(controlPlane(SAW_CLUSTER), Optional.empty(), PRESENT))
        .isEqualTo(DeletionCause.Ordered);
    assertThat(decide(controlPlane(), Optional.empty(), PRESENT))
        .isEqualTo(DeletionCause.OwnerLost);
    assertThat(decide(controlPlane(SAW_CLUSTER, "uid: restored"), Optional.empty(), PRESENT))
        .isEqualTo(DeletionCause.OwnerLost);
    assertThat(decide(controlPlane(SAW_CLUSTER), Optional.empty(), new CrdState("again", false)))
        .isEqualTo(DeletionCause.OwnerLost);
  }

  @ParameterizedTest
  @EnumSource
  void aTenantFollowsTheDeletionOfItsControlPlane(DeletionCause cause) {
    assertThat(decide(tenant(OF_CONTROL_PLANE, MAPPED), Optional.of(new Owner.Deleting(cause))))
        .isEqualTo(cause == DeletionCause.Moved ? DeletionCause.Paused : cause);
  }

  @Test
  void aTenantOfALivingControlPlaneWasDeletedDirectly() {
    TenantControlPlane tenant = tenant(OF_CONTROL_PLANE, MAPPED);

    assertThat(decide(tenant, Optional.of(new Owner.Living(false))))
        .isEqualTo(DeletionCause.Ordered);
    assertThat(decide(tenant, Optional.of(new Owner.Living(true)))).isEqualTo(DeletionCause.Paused);
  }

  @Test
  void aControlPlaneThatIsGoneIsAnOrderOnlyUnderKamajisProvider() {
    Optional<Owner> gone = Optional.of(new Owner.Gone(PRESENT, PRESENT));
    TenantControlPlane kamajis = tenant(OF_CONTROL_PLANE, SAW_PLANE);

    assertThat(decide(kamajis, gone)).isEqualTo(DeletionCause.Ordered);
    assertThat(decide(kamajis, Optional.of(new Owner.Gone(ABSENT, PRESENT))))
        .isEqualTo(DeletionCause.CrdDeleted);
    assertThat(decide(kamajis, Optional.of(new Owner.Gone(PRESENT, GOING))))
        .isEqualTo(DeletionCause.CrdDeleted);
    assertThat(decide(tenant(OF_CONTROL_PLANE), gone)).isEqualTo(DeletionCause.OwnerLost);
    assertThat(decide(tenant(OF_CONTROL_PLANE, SAW_PLANE, "uid: restored"), gone))
        .isEqualTo(DeletionCause.OwnerLost);
    assertThat(decide(tenant(OF_CONTROL_PLANE, SAW_PLANE, MAPPED), gone))
        .isEqualTo(DeletionCause.OwnerLost);
  }

  @Test
  void ownersAreTrustedUnlessTheyCameWithARestoreOrArePaused() {
    String recorded =
        "annotations: {kamaji.clastix.io/datastore-schema: s, kamaji.clastix.io/datastore-user: u}";

    assertThat(SeenOwners.ofTenant(tenant(), false)).isEmpty();
    assertThat(SeenOwners.ofTenant(tenant(OF_CONTROL_PLANE, MAPPED), false)).isEmpty();
    assertThat(SeenOwners.ofTenant(tenant(OF_CONTROL_PLANE), false)).contains("own/plane");
    assertThat(SeenOwners.ofTenant(tenant(OF_CONTROL_PLANE, SAW_PLANE), true)).isEmpty();
    assertThat(SeenOwners.ofTenant(tenant(OF_CONTROL_PLANE, SAW_PLANE, "uid: new"), false))
        .contains("own/plane");
    assertThat(SeenOwners.ofTenant(tenant(OF_CONTROL_PLANE, recorded), false))
        .contains("restored/plane");
    assertThat(
            SeenOwners.ofTenant(
                tenant("ownerReferences: [{kind: App, uid: moved}]", SAW_PLANE), false))
        .contains("own/moved");
  }

  @ParameterizedTest
  @CsvSource({"kamaji, operator", "kubectl-create, user"})
  void aLabelledSecretIsTheUsersIfAnotherManagerCreatedIt(String creator, SecretCreator expected) {
    Secret secret =
        secret(
            "labels: {ours: x}",
            """
            managedFields: [{manager: %s, fieldsV1: {"f:type": {}}},
              {manager: kamaji, fieldsV1: {"f:metadata": {"f:labels": {"f:ours": {}}}}}]
            """
                .formatted(creator));

    assertThat(SecretCreator.of(secret, "ours")).isEqualTo(expected);
    assertThat(SecretCreator.of(secret, "missing")).isEqualTo(SecretCreator.user);
  }

  private static DeletionCause decide(TenantControlPlane tenant, Optional<Owner> owner) {
    return new TenantDeletion(tenant, PRESENT, List.of(), owner).decide();
  }

  private static DeletionCause decide(
      KamajiControlPlane controlPlane, Optional<Cluster> cluster, CrdState clusterCrd) {
    return new ControlPlaneDeletion(
            controlPlane, PRESENT, cluster, clusterCrd, List.of(), Optional.empty())
        .decide();
  }

  private static TenantControlPlane tenant(String... metadata) {
    return withMetadata(TenantControlPlane.class, "uid: own, " + DELETING, metadata);
  }

  private static KamajiControlPlane controlPlane(String... metadata) {
    return withMetadata(
        KamajiControlPlane.class,
        "uid: own, "
            + DELETING
            + ", ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, uid:"
            + " cluster}]",
        metadata);
  }

  private static Secret secret(String... metadata) {
    return withMetadata(Secret.class, "name: secret", metadata);
  }

  private static Optional<Cluster> cluster(String edit) {
    return Optional.of(read(Cluster.class, "metadata: {uid: cluster}", edit));
  }

  private static <T> T withMetadata(Class<T> type, String plain, String... edits) {
    return read(
        type,
        "metadata: {" + plain + "}",
        List.of(edits).stream().map(edit -> "metadata: {" + edit + "}").toArray(String[]::new));
  }

  private static <T> T read(Class<T> type, String plain, String... edits) {
    return Json.read(Manifests.stored(MissingNode.getInstance(), plain, edits), type);
  }
}
