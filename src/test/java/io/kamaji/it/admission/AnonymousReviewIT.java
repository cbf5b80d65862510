package io.kamaji.it.admission;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.json.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Anyone may post to the webhook's port. A right guess at a name is answered as a wrong one is. */
class AnonymousReviewIT {
  @RegisterExtension static final Sandbox sandbox = Sandbox.withOperator();

  private static final String NAME = "victim";
  private static final String WRONG = "nobody";

  /** What any user's dry run gives: a tenant with all its defaults. */
  private static ObjectNode guess;

  @BeforeAll
  static void createVictim() {
    guess = sandbox.tenants.tryCreate(Manifests.tenant("guess")).accepted();
    sandbox
        .create(Manifests.tenant(NAME, "{dataStoreSchema: victim, dataStoreUsername: victim}"))
        .awaitSettled();
    sandbox.awaitEarlierPasses();
  }

  @Test
  void aSchemaOrUserIsNotConfirmed() {
    for (String field : List.of("dataStoreSchema", "dataStoreUsername")) {
      assertAlike(
          NAME,
          name -> review(null, Manifests.merged(guess, "{spec: {%s: %s}}".formatted(field, name))));
    }
  }

  @Test
  void aFullStoreDoesNotTellWhoFillsIt() {
    sandbox.addDataStore("single", Etcd.shared(Etcd.CURRENT).spec());
    Resources.DATASTORES.patch("single", "{spec: {maxTenants: 1}}");
    sandbox.create(Manifests.tenant("seated", "{dataStore: single}")).awaitSettled();

    assertAlike("seated", name -> review(null, named(name, "{dataStore: single}")));
  }

  @Test
  void aRunningPodDoesNotGiveItsTenantAway() {
    Resources pods = sandbox.in("/api/v1", "pods");
    sandbox.in("/api/v1", "serviceaccounts").create(Manifests.yaml("{metadata: {name: pods}}"));
    pods.create(
        Manifests.yaml(
            """
            metadata:
              name: victim-1
              labels: {kamaji.clastix.io/name: victim, kamaji.clastix.io/component: deployment}
            spec:
              serviceAccountName: pods
              containers: [{name: kube-apiserver, image: 'kube-apiserver:v1.33.4'}]
            """));
    pods.patch(
        "victim-1/status",
        "{status: {containerStatuses: [{name: kube-apiserver, state: {running: {}}}]}}");
    String older = "{kubernetes: {version: v1.31.0}}";
    eventually(
        () ->
            assertThat(
                    sandbox
                        .tenants
                        .tryPatch(NAME, Manifests.yaml("{spec: " + older + "}"))
                        .refusal())
                .contains("downgrade"));

    assertAlike(NAME, name -> review(named(name, "{}"), named(name, older)));
    pods.erase("victim-1");
  }

  @Test
  void aSecretWithNoOwnerDoesNotGiveItsTenantAway() {
    sandbox.secrets.create(
        Manifests.yaml(
            """
            metadata:
              name: restored-datastore-claim
              labels: {kamaji.clastix.io/project: kamaji, kamaji.clastix.io/name: restored}
            stringData: {layout: '{"prefix": "/registry", "ownEncryption": true}'}
            """));
    sandbox.awaitEarlierPasses();

    assertAlike("restored", name -> review(null, named(name, "{}")));
  }

  @Test
  void theTrialOfAPodDoesNotTellWhichNamespacesExist() {
    JsonNode faulty =
        named("trial", "{controlPlane: {deployment: {additionalContainers: [{name: a}]}}}");

    assertAlike(
        sandbox.namespace,
        name ->
            review(null, Manifests.merged(faulty, "{metadata: {namespace: " + name + "}}"))
                .replaceAll("trial-\\w+", "trial"));
  }

  private static void assertAlike(String existing, Function<String, String> answer) {
    assertThat(answer.apply(existing).replace(existing, "NAME"))
        .isEqualTo(answer.apply(WRONG).replace(WRONG, "NAME"))
        .doesNotContain("could not judge");
  }

  private static JsonNode named(String name, String spec) {
    return Manifests.merged(guess, "{metadata: {name: %s}, spec: %s}".formatted(name, spec));
  }

  private static String review(@Nullable JsonNode old, JsonNode object) {
    ObjectNode review = Json.object();
    ObjectNode request = review.putObject("request").put("uid", "1");
    request.set("object", object);
    request.set("oldObject", old);
    request.set("userInfo", Manifests.yaml("{username: admin, groups: ['system:masters']}"));
    return Http.secure(sandbox.operator().webhook, Webhooks.authorities().get(0), Map.of())
        .send("POST", Webhooks.VALIDATE, "application/json", review.toString())
        .accepted()
        .toString();
  }
}
