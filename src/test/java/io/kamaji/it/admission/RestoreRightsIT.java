package io.kamaji.it.admission;

import static io.kamaji.it.admission.RightsFixture.DEPLOYMENTS;
import static io.kamaji.it.admission.RightsFixture.READ_SECRETS;
import static io.kamaji.it.admission.RightsFixture.TENANT_WITH_DISK;
import static io.kamaji.it.admission.RightsFixture.restore;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.backup.RestoreFixture;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Requester;
import io.kamaji.it.support.Sandbox;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Neither an archive nor a forged status gives a user what their own rights would not. */
class RestoreRightsIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final RightsFixture rights = new RightsFixture(sandbox);

  @Order(3)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  private static final RestoreFixture restoreFixture = new RestoreFixture(sandbox, backupFixture);

  /** The operator takes a tenant's store and schema, and a restore's progress, from status. */
  @Test
  void aNamespacesWildcardDoesNotWriteStatus() {
    String status = sandbox.settledTenant("placed").name() + "/status";
    JsonNode moved = Manifests.yaml("{status: {storage: {dataStoreName: closed}}}");
    Requester owner = rights.requester("{apiGroups: ['*'], resources: ['*'], verbs: ['*']}");
    String restore = order(owner, "forged", "backup: absent") + "/status";
    JsonNode done = Manifests.yaml("{status: {phase: Completed}}");

    assertThat(owner.on(sandbox.tenants).tryPatch(status, moved).refusal())
        .contains("status: only");
    assertThat(owner.on(backupFixture.restores).tryPatch(restore, done).refusal())
        .contains("status: only");
    sandbox.tenants.tryPatch(status, moved).accepted();
    owner.on(sandbox.tenants).patch("placed/scale", "{spec: {replicas: 0}}");
  }

  @Test
  void anArchivesSpecNeedsTheRightsOfWhoeverRestoresIt() {
    JsonNode backup = backupFixture.backUp(restoreFixture.tenant().tenant().name());
    String plain = "backup: " + Manifests.nameOf(backup);
    String homemade =
        restoreFixture.archiveWith(backup, "{spec: " + TENANT_WITH_DISK + "}", List.of());
    Requester restorer = rights.requester(READ_SECRETS);

    String refused = order(restorer, "refused", homemade);
    restorer.on(backupFixture.restores).patch(refused, "{metadata: {annotations: null}}");
    RestoreFixture.assertRefused(
        backupFixture.finish("refused", refused), "additionalContainers", "create deployments");
    assertThat(sandbox.tenants.exists("refused")).isFalse();
    assertThat(backupFixture.restores.get(refused).at("/metadata/annotations")).isNotEmpty();

    RestoreFixture.completed(backupFixture.finish("copy", order(restorer, "copy", plain)));
    RestoreFixture.completed(
        backupFixture.finish(
            "granted", order(rights.requester(READ_SECRETS, DEPLOYMENTS), "granted", homemade)));
    assertThat(sandbox.deployments.get("granted").toString()).contains("hostPath");
  }

  @Test
  void anArchiveBringsNeitherKamajisDefaultsNorAnOpenNetwork() {
    String archive =
        restoreFixture.archiveWith(
            backupFixture.backUp(restoreFixture.tenant().tenant().name()),
            "{annotations: {kamaji.clastix.io/adopted: '2020-01-01T00:00:00Z', %s: null}}"
                .formatted(Egress.ANNOTATION),
            List.of());

    RestoreFixture.completed(
        backupFixture.finish("posing", order(rights.requester(READ_SECRETS), "posing", archive)));

    assertThat(sandbox.tenants.get("posing").at("/metadata/annotations").has(Annotations.ADOPTED))
        .isFalse();
    assertThat(sandbox.deployments.get("posing").toString()).contains("runAsNonRoot");
    sandbox.networkPolicies.awaitHolding("posing", "{spec: {policyTypes: [Ingress, Egress]}}");
  }

  private static String order(Requester author, String tenant, String archive) {
    return Manifests.nameOf(author.on(backupFixture.restores).create(restore(tenant, archive)));
  }
}
