package io.kamaji.e2e.backup;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.ManifestBackup;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A tenant comes back from a backup of the management cluster, while its store has lived on. */
@Tag("slow")
class RestoreIT {
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Test
  void aTenantThatArrivesFirstWaitsForItsSecrets() {
    Lost lost = Lost.after("early", 30045);

    lost.restore("TenantControlPlane");

    assertThat(lost.tenant.awaitFalse("Ready", "NameRefused"))
        .contains("restore its Secrets", "early-datastore-claim");
    assertThat(lost.objects("secrets,deployments")).isEmpty();

    lost.restore("Secret");

    lost.assertIsBack();
  }

  @Test
  void aTenantThatArrivesLastAdoptsItsObjects() {
    Lost lost = Lost.after("late", 30046);

    lost.restore("Secret", "ConfigMap", "Service", "Deployment", "TenantControlPlane");

    lost.assertIsBack();
  }

  /** A tenant that is gone, with its backup and the credentials that its users still hold. */
  private record Lost(
      String name, Tenant tenant, List<JsonNode> backup, Kubectl oldAdmin, String oldToken) {

    static Lost after(String name, int port) {
      Kubectl host = namespace.kubectl();
      Tenant tenant = namespace.tenant(name).atNodePort(port).create().awaitReady();
      Kubectl admin = tenant.inside();
      admin.run("create", "configmap", "keepsake", "--from-literal=written=before");
      admin.run("create", "serviceaccount", "robot");
      Lost lost =
          new Lost(name, tenant, new ArrayList<>(), admin, admin.run("create", "token", "robot"));
      lost.backup.add(tenant.read());
      host.get(JsonNode.class, "secrets,configmaps,services,deployments", lost.selector())
          .path("items")
          .forEach(lost.backup::add);

      // Paused, the operator leaves the data alone, as it would if its cluster had burnt down.
      host.run("annotate", "tcp", name, "kamaji.clastix.io/paused=");
      host.run("delete", "tcp", name, "--wait=false");
      tenant.patch("metadata: {finalizers: null}");
      eventually("nothing of " + name + " is left")
          .untilAsserted(
              () -> assertThat(lost.objects("secrets,services,deployments,pods")).isEmpty());
      return lost;
    }

    /** As backup tools do: without what the server assigns, and skipping what exists. */
    void restore(String... kinds) {
      for (String kind : kinds) {
        for (JsonNode saved : backup) {
          if (saved.path("kind").asText().equals(kind)) {
            Command.Result result = namespace.kubectl().create(ManifestBackup.portable(saved));
            if (result.status() != 0) {
              assertThat(result.stderr()).contains("AlreadyExists");
            }
          }
        }
      }
    }

    void assertIsBack() {
      tenant.awaitReady();

      assertThat(oldAdmin.configValue("keepsake", "written")).isEqualTo("before");
      assertThat(ManifestBackup.userOf(oldToken, oldAdmin))
          .isEqualTo("system:serviceaccount:default:robot");
      JsonNode owned =
          namespace.kubectl().get(JsonNode.class, "secrets,services,deployments", selector());
      String uid = tenant.field("/metadata/uid");
      assertThat(owned.path("items"))
          .extracting(object -> object.at("/metadata/ownerReferences/0/uid").asText())
          .containsOnly(uid);
    }

    List<String> objects(String kinds) {
      return namespace.kubectl().names(kinds, selector());
    }

    private String selector() {
      return "--selector=kamaji.clastix.io/name=" + name;
    }
  }
}
