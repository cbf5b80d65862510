package io.kamaji.it.backup;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.value.SecretData;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A namespace that is deleted, and another of its name, which may be another team's. */
class NamespaceReuseIT {
  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);

  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @Test
  void theNextOwnerOfANamespacesNameGetsItsArchivesOnlyOnAnAdministratorsWord() {
    try (Team team = new Team()) {
      team.addKey(BackupFixture.KEY);
      team.addTenant();
      String archive = BackupFixture.archive(team.backUp());
      team.recreate();
      team.addKey("n".repeat(32));

      JsonNode listing = team.list();
      assertThat(listing.path("archives")).isEmpty();
      assertThat(listing.path("message").asText()).contains("earlier namespace");
      Resources restores = team.all("tenantrestores");
      restores.create(
          BackupFixture.manifest(
              "TenantRestore",
              "theirs",
              "{tenant: b, keySecret: {name: lost}, location: %s, archive: %s}"
                  .formatted(team.name, archive)));
      eventually(
          () ->
              assertThat(restores.get("theirs").at("/status/message").asText())
                  .contains("earlier namespace"));
      assertThat(team.all("tenantcontrolplanes").names()).isEmpty();
      // A backup that took the archive for its own would not run, and could have it deleted.
      team.addTenant();
      String own = BackupFixture.archive(team.backUp());
      assertThat(own).isNotEqualTo(archive);
      assertThat(team.list().findValuesAsText("archive")).containsExactly(own);

      for (JsonNode kept :
          sandbox.secrets.listLabelled("kamaji.clastix.io/namespace=" + team.name)) {
        sandbox.secrets.patch(
            Manifests.nameOf(kept),
            "{metadata: {labels: {kamaji.clastix.io/namespace-uid: '%s'}}}"
                .formatted(Resources.NAMESPACES.get(team.name).at("/metadata/uid").asText()));
      }

      assertThat(team.list().findValuesAsText("archive")).containsExactlyInAnyOrder(own, archive);
      eventually(() -> assertThat(team.all("tenantcontrolplanes").names()).contains("b"));
    }
  }

  /** As when GitOps, or a backup of the management cluster, brings the namespace back. */
  @Test
  void aNamespaceThatComesBackWithItsKeyHasItsArchivesWithoutAnyWord() {
    try (Team team = new Team()) {
      team.addKey(BackupFixture.KEY);
      team.addTenant();
      String archive = BackupFixture.archive(team.backUp());
      team.recreate();
      team.addKey(BackupFixture.KEY);

      assertThat(BackupFixture.archive(team.backUp())).isEqualTo(archive);
      assertThat(team.list().findValuesAsText("archive")).containsExactly(archive);
    }
  }

  /** A namespace besides the operator's, with a BackupLocation of the same name. */
  private static final class Team implements AutoCloseable {
    final String name = TestHost.uniqueName("team");

    Team() {
      create();
      BackupFixture.LOCATIONS.create(
          Manifests.merged(
              backupFixture.s3.location(name, sandbox.namespace),
              "{spec: {namespaces: [" + name + "]}}"));
    }

    Resources all(String plural) {
      return new Resources("/apis/kamaji.clastix.io/v1alpha1/namespaces/" + name + "/" + plural);
    }

    void addKey(String key) {
      core("secrets").create(Manifests.secret("key", SecretData.EMPTY.with("key", key)));
    }

    void addTenant() {
      Resources tenants = all("tenantcontrolplanes");
      tenants.create(Manifests.tenant("a", "{controlPlane: {deployment: {replicas: 0}}}"));
      tenants.awaitCondition("a", "Ready", "Sleeping");
      String schema = tenants.get("a").at("/status/storage/setup/schema").asText();
      ETCD.run("put", "/" + schema + "/kept", "data");
    }

    JsonNode backUp() {
      Resources backups = all("tenantbackups");
      backups.create(
          BackupFixture.manifest("TenantBackup", "first", "{tenant: a, location: " + name + "}"));
      return BackupFixture.awaitEnd(backups, "first", () -> {});
    }

    JsonNode list() {
      Resources listings = all("archivelistings");
      JsonNode listing =
          listings.create(
              Manifests.yaml(
                  "{apiVersion: kamaji.clastix.io/v1alpha1, kind: ArchiveListing, metadata: {generateName: a-}, spec: {location: %s}}"
                      .formatted(name)));
      return BackupFixture.awaitEnd(listings, Manifests.nameOf(listing), () -> {}).path("status");
    }

    /** Plays the namespace's controller. */
    void recreate() {
      empty();
      Resources.NAMESPACES.delete(name);
      ObjectNode released = Resources.NAMESPACES.get(name);
      released.putObject("spec");
      ApiServer.HTTP
          .send(
              "PUT",
              Resources.NAMESPACES.path() + "/" + name + "/finalize",
              "application/json",
              released.toString())
          .accepted();
      Resources.NAMESPACES.awaitGone(name);
      create();
      // Admission goes by a cache, in which the namespace may still be terminating.
      eventually(
          () -> core("configmaps").tryCreate(Manifests.yaml("{metadata: {name: a}}")).accepted());
    }

    @Override
    public void close() {
      empty();
      BackupFixture.LOCATIONS.erase(name);
    }

    private void create() {
      Resources.NAMESPACES.create(Manifests.yaml("{metadata: {name: " + name + "}}"));
    }

    private void empty() {
      Stream.of("tenantrestores", "tenantbackups", "archivelistings")
          .map(this::all)
          .forEach(Resources::eraseAll);
      Resources tenants = all("tenantcontrolplanes");
      for (String tenant : tenants.names()) {
        tenants.delete(tenant);
        tenants.awaitGone(tenant);
      }
      Stream.of("secrets", "services", "configmaps").map(this::core).forEach(Resources::eraseAll);
      new Resources("/apis/apps/v1/namespaces/" + name + "/deployments").eraseAll();
      new Resources("/apis/networking.k8s.io/v1/namespaces/" + name + "/networkpolicies")
          .eraseAll();
    }

    private Resources core(String plural) {
      return new Resources("/api/v1/namespaces/" + name + "/" + plural);
    }
  }
}
