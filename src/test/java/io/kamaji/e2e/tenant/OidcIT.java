package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.it.support.tenant.OidcIssuer;
import io.kamaji.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OidcIT {
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Test
  void aTokenOfTheIssuerAuthenticatesAndItsRequestIsAudited() throws Exception {
    try (OidcIssuer issuer = new OidcIssuer(LocalCluster.NODE_ADDRESS)) {
      Tenant tenant =
          namespace
              .tenant("sso")
              .with(
                  """
                  oidc:
                    issuerURL: %s
                    clientID: kubernetes
                    usernamePrefix: "sso:"
                    groupsClaim: teams
                    groupsPrefix: "team:"
                    requiredClaims: {realm: staff}
                    certificateAuthority: %s
                  audit: {level: RequestResponse}
                  encryption: {enabled: true}
                  networkPolicy: {enabled: true}
                  """
                      .formatted(
                          issuer.url(), Json.write(issuer.authority().replace("\n", "\r\n"))))
              .create()
              .awaitReady();
      tenant
          .inside()
          .run("create", "clusterrolebinding", "sso", "--clusterrole=edit", "--group=team:blue");
      Command client =
          LocalCluster.tool("kubectl")
              .with(
                  "--kubeconfig=/dev/null",
                  "--cache-dir=" + LocalCluster.STATE.resolve("kubectl-cache"),
                  "--server=https://" + tenant.field("/status/controlPlaneEndpoint"),
                  "--certificate-authority=" + namespace.kubectl().secretFile("sso-ca", "ca.crt"));
      Command user =
          client.with(
              "--token="
                  + issuer.token("{sub: tester, aud: kubernetes, realm: staff, teams: [blue]}"));

      eventually("the token is taken")
          .untilAsserted(
              () ->
                  user.run(
                      "create", "secret", "generic", "audited", "--from-literal=value=private"));

      for (String claims :
          List.of(
              "{sub: tester, aud: other, realm: staff}",
              "{sub: tester, aud: kubernetes, realm: guests}")) {
        assertThat(client.attempt("--token=" + issuer.token(claims), "get", "--raw=/api").refusal())
            .contains("logged in");
      }
      eventually("the request is in the log")
          .untilAsserted(
              () ->
                  assertThat(
                          namespace
                              .kubectl()
                              .run("logs", "deployment/sso", "--container=kube-apiserver")
                              .lines()
                              .filter(
                                  line ->
                                      line.startsWith("{\"kind\":\"Event\"")
                                          && line.contains("\"name\":\"audited\""))
                              .map(Kubectl::parse))
                      .anySatisfy(
                          event -> {
                            assertThat(event.at("/user/username").asText()).isEqualTo("sso:tester");
                            assertThat(event.path("verb").asText()).isEqualTo("create");
                          })
                      .noneMatch(
                          event -> event.has("requestObject") || event.has("responseObject")));
      tenant.awaitTrue("SecretsEncrypted");
      tenant.awaitTrue("NetworkPolicyApplied");
      tenant.patch("spec: {networkPolicy: {enabled: false}}");
      eventually("the policy is removed")
          .until(() -> namespace.kubectl().names("networkpolicies").isEmpty());
    }
  }
}
