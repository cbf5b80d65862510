package io.kamaji.it.storage;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.backup.RestoreFixture;
import io.kamaji.it.capi.TestControlPlane;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TeamNamespaces;
import io.kamaji.it.support.TeamNamespaces.Owned;
import io.kamaji.it.support.TeamNamespaces.Team;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.pki.Credential;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whose tenants a DataStore takes, whatever they say of themselves. */
class StoreEntryIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.withClusterApi();

  @Order(2)
  @RegisterExtension
  static final BackupFixture BACKUPS = new BackupFixture(SANDBOX);

  @Order(3)
  @RegisterExtension
  static final TeamNamespaces TEAMS = new TeamNamespaces();

  private static final String TRUSTED = "kamaji.clastix.io/shared-by-trusted-parties";
  private static final String NOT_SELECTED = "NamespaceNotSelected";
  private static final String NOT_ISOLATED = "DataStoreNotIsolated";
  private static final String FORGED_NAMES =
      "kamaji.clastix.io/datastore-schema: %1$s, kamaji.clastix.io/datastore-user: %1$s";

  private static Etcd etcd;
  private static Team insider;
  private static Team outsider;

  private final String store = TestHost.uniqueName("store") + "x";
  private final String onStore = "{dataStore: " + store + "}";
  private final String overriding =
      "{dataStoreOverrides: [{resource: /events, dataStore: " + store + "}]}";

  @BeforeAll
  static void start() {
    etcd = new Etcd(Etcd.CURRENT);
    etcd.enableAuth();
    insider = TEAMS.add();
    outsider = TEAMS.add();
    Resources.NAMESPACES.patch(insider.namespace(), "{metadata: {labels: {tier: gold}}}");
  }

  @AfterAll
  static void stop() {
    etcd.close();
  }

  @Test
  void admissionRefusesAnotherNamespaceHoweverItNamesTheStore() {
    addSelectiveStore();
    Owned mover = outsider.served("{}");

    for (String spec : List.of(onStore, overriding)) {
      assertThat(outsider.tenants().tryCreate(Team.manifest(spec)).refusal())
          .contains("spec.dataStore", "namespaceSelector");
      assertThat(
              outsider
                  .tenants()
                  .tryPatch(mover.name(), Manifests.yaml("{spec: " + spec + "}"))
                  .refusal())
          .contains("namespaceSelector");
      insider.served(spec);
    }
  }

  @Test
  void soDoesAPassWhenAdmissionWasNotAsked() {
    addSelectiveStore();
    Owned mover = outsider.create(unchecked("{dataStore: default}"));
    mover.awaitServed();
    List<String> users = etcd.users();

    mover.patch("{spec: " + onStore + "}");

    mover.awaitMoveHeld("namespaceSelector");
    outsider.create(unchecked(onStore)).awaitRefused(NOT_SELECTED);
    outsider.create(unchecked(overriding)).awaitRefused(NOT_SELECTED);
    assertThat(etcd.users()).isEqualTo(users);
  }

  @Test
  void placementPassesOverAStoreForOtherNamespaces() {
    addSelectiveStore();
    Resources.DATASTORES.patch(store, "{metadata: {labels: {pool: " + store + "}}}");
    String spec = "{dataStoreSelector: {matchLabels: {pool: " + store + "}}}";

    assertThat(outsider.create(unchecked(spec)).awaitRefused("NoDataStoreMatches"))
        .contains("namespaceSelector");
    insider.served(spec);
  }

  @Test
  void theSelectorHoldsForAControlPlaneAndARestore() {
    addSelectiveStore();
    RestoreFixture restoreFixture = new RestoreFixture(SANDBOX, BACKUPS);
    String fields =
        restoreFixture.backUp(restoreFixture.tenant().tenant()) + ", dataStore: " + store;

    TestControlPlane plane = TestControlPlane.in(SANDBOX).create("{dataStoreName: " + store + "}");
    eventually(
        () ->
            assertThat(Manifests.condition(plane.get(), TestControlPlane.CREATED).toString())
                .contains("namespaceSelector"));
    String before = etcd.run("get", "any", "--write-out=json");
    RestoreFixture.assertRefused(BACKUPS.restore("refused", fields), "namespaceSelector");
    assertThat(etcd.run("get", "any", "--write-out=json")).isEqualTo(before);

    Resources.DATASTORES.patch(store, "{spec: {namespaceSelector: null}}");
    RestoreFixture.completed(BACKUPS.restore("allowed", fields));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"{closed: true} | DataStoreClosed", "{maxTenants: 0} | DataStoreFull"})
  void forgedAnnotationsOpenNoOverride(String shut, String reason) {
    SANDBOX.addDataStore(store, Manifests.merged(etcd.spec(), shut));
    List<String> users = etcd.users();

    for (String annotation :
        List.of(
            "kamaji.clastix.io/other-datastores: " + store,
            "kamaji.clastix.io/adopted: '2026-01-01T00:00:00Z'")) {
      Owned tenant = outsider.create(unchecked("{dataStore: default}"));
      tenant.awaitServed();
      tenant.patch("{metadata: {annotations: {%s}}, spec: %s}".formatted(annotation, overriding));

      tenant.awaitRefused(reason);
    }
    assertThat(etcd.users()).isEqualTo(users);
  }

  @Test
  void forgedNamesOpenNoClosedStore() {
    SANDBOX.addDataStore(store, Manifests.merged(etcd.spec(), "{closed: true}"));
    Owned tenant;

    // Until the store answers, only the annotations say whether the tenant has been there.
    etcd.daemon.signal("STOP");
    try {
      tenant = outsider.create(withForgedNames());
      eventually(() -> assertThat(tenant.get().at("/status/conditions")).isNotEmpty());
      tenant.patch("{metadata: {annotations: {kamaji.clastix.io/start-empty: 'true'}}}");
    } finally {
      etcd.daemon.signal("CONT");
    }

    tenant.awaitRefused("DataStoreClosed");
    assertThat(etcd.users()).doesNotContain(store);
  }

  @Test
  void anOutsiderWithForgedNamesTakesNobodysRoom() {
    addSelectiveStore();
    Resources.DATASTORES.patch(store, "{spec: {maxTenants: 1}}");

    outsider.create(withForgedNames()).awaitRefused(NOT_SELECTED);

    insider.served(onStore);
  }

  @Test
  void aTenantWhoseDataIsThereComesBackToAClosedStore() {
    SANDBOX.addDataStore(store, etcd.spec());
    for (String spec : List.of(onStore, overriding)) {
      Resources.DATASTORES.patch(store, "{spec: {closed: false}}");
      Supplier<Owned> backup = outsider.served(spec).retain();
      Resources.DATASTORES.patch(store, "{spec: {closed: true}}");

      backup.get().awaitServed();
    }
  }

  @Test
  void anEtcdWithAuthOffTakesASecondNamespaceOnceAuthIsOn() {
    try (Etcd open = untrusted(store, new Etcd(Etcd.CURRENT, authority()))) {
      insider.served(onStore);

      Owned waiting = outsider.create(onStore);

      assertThat(waiting.awaitRefused(NOT_ISOLATED)).contains(TRUSTED);
      assertThat(waiting.secrets()).noneMatch(secret -> secret.has("server.key"));
      insider.served(onStore);
      open.enableAuth();
      Resources.DATASTORES.patch(
          store, "{spec: {endpoints: ['%1$s', '%1$s']}}".formatted(open.address));
      waiting.awaitServed();
    }
  }

  @Test
  void anOldEtcdTakesASecondNamespaceOnItsAdministratorsWord() {
    Credential ca = authority();
    try (Etcd old = new Etcd(Etcd.OLD, ca);
        Etcd sibling = new Etcd(Etcd.CURRENT, ca)) {
      Stream.of(old, sibling).forEach(Etcd::enableAuth);
      untrusted(store, old);
      untrusted(store + "-sibling", sibling);
      insider.served(onStore);
      Owned mover = outsider.served("{}");

      Owned waiting = outsider.create(onStore);
      // Its certificate would be accepted by the old one as well.
      Owned beside = outsider.create("{dataStore: " + store + "-sibling}");
      mover.patch("{spec: " + onStore + "}");

      waiting.awaitRefused(NOT_ISOLATED);
      assertThat(beside.awaitRefused(NOT_ISOLATED)).contains("DataStore " + store + " ");
      mover.awaitMoveHeld(TRUSTED);

      Resources.DATASTORES.patch(store, "{metadata: {annotations: {" + TRUSTED + ": 'true'}}}");
      Stream.of(waiting, beside).forEach(Owned::awaitServed);
      mover.awaitMovedTo(store);

      Resources.DATASTORES.patch(store, "{metadata: {annotations: null}}");
      waiting.patch("{spec: {controlPlane: {deployment: {replicas: 1}}}}");
      outsider.tenants().awaitCondition(waiting.name(), "Ready", "Starting");
    }
  }

  private void addSelectiveStore() {
    SANDBOX.addDataStore(
        store, Manifests.merged(etcd.spec(), "{namespaceSelector: {matchLabels: {tier: gold}}}"));
  }

  private ObjectNode withForgedNames() {
    return Manifests.merged(
        Team.manifest(onStore),
        "{metadata: {annotations: {" + FORGED_NAMES.formatted(store) + "}}}");
  }

  private static Etcd untrusted(String name, Etcd server) {
    SANDBOX.addDataStore(name, server.spec());
    Resources.DATASTORES.patch(name, "{metadata: {annotations: null}}");
    return server;
  }

  private static Credential authority() {
    return Certificates.issuer().authority("apart");
  }

  private static ObjectNode unchecked(String spec) {
    return Manifests.merged(Team.manifest(spec), Webhooks.UNCHECKED);
  }
}
