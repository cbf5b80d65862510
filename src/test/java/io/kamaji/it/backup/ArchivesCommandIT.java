package io.kamaji.it.backup;

import static io.kamaji.it.backup.BackupFixture.archive;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.tenant.MovingTenant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code kubectl kamaji archives}, on a real S3 server. */
class ArchivesCommandIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @Test
  void listsTheNamespacesArchivesWithNoTenantBackupAtHand() {
    JsonNode backup = backupFixture.backUp(MovingTenant.create(sandbox, 0).tenant().name());
    backupFixture.backups.eraseAll();
    backupFixture.s3.write(
        sandbox.namespace, "old/of-version-1", "kamaji-backup 1".getBytes(UTF_8));
    backupFixture.s3.write(
        sandbox.namespace + "0", "their/archive", "kamaji-backup 1".getBytes(UTF_8));

    List<String> lines = archives("--location=s3").text().lines().toList();

    assertThat(lines).hasSize(3);
    assertThat(lines.get(1)).startsWith("old/of-version-1").contains("<unknown>");
    assertThat(lines.get(2))
        .startsWith(archive(backup))
        .contains(
            Stream.of("time", "cluster", "keyID")
                .map(field -> backup.path("status").path(field).textValue())
                .toList());
    assertThat(archives("old", "--location=s3").text().lines()).hasSize(2);
  }

  @Test
  void aLocationOfOtherNamespacesIsRefusedAndTheQuestionIsLaterDeleted() {
    Resources listings = sandbox.in("/apis/kamaji.clastix.io/v1alpha1", "archivelistings");
    listings.eraseAll();
    BackupFixture.LOCATIONS.create(
        Manifests.merged(
            backupFixture.s3.location("foreign", sandbox.namespace),
            "{spec: {namespaces: [other]}}"));

    assertThat(archives("--location=foreign").refusal()).contains("spec.namespaces");

    String listing = listings.names().get(0);
    backupFixture.backdate("archivelistings", listing);
    listings.awaitGone(listing);
  }

  private static CommandResult archives(String... arguments) {
    List<String> connection =
        List.of(
            "archives",
            "--namespace=" + sandbox.namespace,
            "--kubeconfig="
                + ApiServer.kubeconfig(sandbox.server.address(), ApiServer.CA, ApiServer.OPERATOR));
    return CommandResult.of(
        Stream.of(OperatorProcess.executable(), connection, List.of(arguments))
            .flatMap(List::stream)
            .toList(),
        "");
  }
}
