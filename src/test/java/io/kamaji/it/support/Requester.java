package io.kamaji.it.support;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** A ServiceAccount that has only some rights, in one namespace, and signs in with its token. */
public record Requester(Http server) {
  private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1";

  /** Takes the rules of a Role, as a YAML list, and returns once they are in force. */
  public static Requester with(Sandbox sandbox, String rules) {
    String name = TestHost.uniqueName("requester");
    Resources accounts = sandbox.in("/api/v1", "serviceaccounts");
    accounts.create(Manifests.yaml("{metadata: {name: %s}}".formatted(name)));
    JsonNode role =
        sandbox
            .in(RBAC, "roles")
            .create(Manifests.yaml("{metadata: {name: %s}, rules: %s}".formatted(name, rules)));
    sandbox
        .in(RBAC, "rolebindings")
        .create(
            Manifests.yaml(
                """
                metadata: {name: %1$s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %1$s}
                subjects: [{kind: ServiceAccount, name: %1$s}]
                """
                    .formatted(name)));
    Http admin = sandbox.server.http();
    String token =
        new Resources(admin, accounts.path() + "/" + name + "/token")
            .create(Manifests.yaml("{spec: {}}"))
            .at("/status/token")
            .asText();
    Http own = new Http(admin.client(), admin.url(), Map.of("Authorization", "Bearer " + token));
    Resources reviews = new Resources(own, "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews");
    JsonNode review = Manifests.yaml("{spec: {namespace: %s}}".formatted(sandbox.namespace));
    eventually(
        () ->
            assertThat(reviews.create(review).at("/status/resourceRules"))
                .containsAll(role.path("rules")));
    return new Requester(own);
  }

  /** The same objects, as this requester reaches them. */
  public Resources on(Resources resources) {
    return resources.on(server);
  }
}
