package io.kamaji.it.admission;

import static io.kamaji.it.admission.RightsFixture.CONTROL_PLANE_WITH_DISK;
import static io.kamaji.it.admission.RightsFixture.READ_SECRETS;
import static io.kamaji.it.admission.RightsFixture.TENANT_WITH_DISK;
import static io.kamaji.it.admission.RightsFixture.components;
import static io.kamaji.it.admission.RightsFixture.controlPlane;
import static io.kamaji.it.admission.RightsFixture.restore;
import static io.kamaji.it.admission.RightsFixture.template;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.capi.ControlPlaneWebhook;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Requester;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.RightsWebhooks;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.tenant.TestTenant;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** While nothing answers the webhooks, what needs a further right is refused. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RightsWithoutOperatorIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withClusterApi();

  @Order(2)
  @RegisterExtension
  static final RightsFixture rights = new RightsFixture(sandbox);

  private final Resources restores =
      sandbox.in("/apis/kamaji.clastix.io/v1alpha1", "tenantrestores");

  @Test
  @Order(1)
  void nothingSlipsInWhileTheOperatorIsDown() {
    // The label keeps the tests' other webhooks away, which unlike the chart's see every edit.
    JsonNode earlier =
        Manifests.merged(Manifests.tenant("earlier", "{dataStore: default}"), Webhooks.UNCHECKED);
    sandbox.create(earlier).awaitSettled();
    Resources own = rights.user.on(sandbox.tenants);
    Requester restorer = rights.requester(READ_SECRETS);
    sandbox.operator().close();

    assertUnanswered(rights.user.on(rights.templates).tryCreate(template(CONTROL_PLANE_WITH_DISK)));
    assertUnanswered(
        rights.user.on(sandbox.controlPlanes).tryCreate(controlPlane(CONTROL_PLANE_WITH_DISK)));
    assertUnanswered(restorer.on(restores).tryCreate(restore("a", "backup: a")));
    rights.templates.tryCreate(template(CONTROL_PLANE_WITH_DISK)).accepted();
    restores.tryCreate(restore("a", "backup: a")).accepted();
    assertUnanswered(own.tryPatch("earlier", Manifests.yaml("{spec: " + TENANT_WITH_DISK + "}")));
    own.patch("earlier", TestTenant.PAUSE);
    own.patch("earlier/scale", "{spec: {replicas: 0}}");
    own.erase("earlier");
  }

  @Test
  @Order(2)
  void nothingSlipsInWhileTheSeparateProviderIsDown() {
    sandbox.clear();
    String configuration = "kamaji-control-plane-provider";
    JsonNode withDisk = controlPlane(CONTROL_PLANE_WITH_DISK);
    try (OperatorProcess provider = sandbox.startProvider("--leader-elect=false")) {
      ControlPlaneWebhook.registerProvider(provider, sandbox);
      Webhooks.configurations("validating")
          .patch(configuration, "[{op: replace, path: /webhooks/0/failurePolicy, value: Ignore}]");
      RightsWebhooks.add(sandbox, "validating", configuration, components(), provider.webhook);
      assertThat(rights.user.on(sandbox.controlPlanes).tryCreate(withDisk).refusal())
          .contains("create deployments");
      rights.deployer.on(sandbox.controlPlanes).tryCreate(withDisk).accepted();
    }

    assertUnanswered(rights.user.on(sandbox.controlPlanes).tryCreate(withDisk));
    sandbox.controlPlanes.tryCreate(withDisk).accepted();
  }

  private static void assertUnanswered(Http.Answer answer) {
    assertThat(answer.isSuccess()).isFalse();
    assertThat(answer.body()).contains("failed calling webhook", ".rights.kamaji.clastix.io");
  }
}
