package io.kamaji.it.generator;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.pki.Credential;
import io.kamaji.value.Kubeconfig;
import java.util.List;

/** A KubeconfigGenerator that selects the tenants which have its name as a label. */
public record TestGenerator(String name) {
  public static final Resources ALL =
      new Resources("/apis/kamaji.clastix.io/v1alpha1/kubeconfiggenerators");

  public static JsonNode manifest(String name) {
    return Manifests.yaml(
        """
        apiVersion: kamaji.clastix.io/v1alpha1
        kind: KubeconfigGenerator
        metadata: {name: %1$s}
        spec: {user: {stringValue: ann}, tenantControlPlaneSelector: {matchLabels: {%1$s: "on"}}}
        """
            .formatted(name));
  }

  /** For the user "ann", with these changes to its spec. */
  public static TestGenerator create(String name, String spec) {
    ALL.create(Manifests.merged(manifest(name), "{spec: " + spec + "}"));
    return new TestGenerator(name);
  }

  /** Once a new generator has been through a pass, so has everything that changed before it. */
  static void awaitEarlierPasses() {
    // The second shows that the pass which served the first has ended.
    for (int round = 0; round < 2; round++) {
      TestGenerator marker = create(TestHost.uniqueName("zz-marker"), "{}");
      marker.awaitCounts(0, 0);
      marker.delete();
    }
  }

  public static double passes(OperatorProcess operator) {
    return operator.passes("kubeconfiggenerator");
  }

  public static void deleteAll() {
    ALL.eraseAll();
  }

  public void select(TestTenant... tenants) {
    List.of(tenants).forEach(t -> t.patch("{metadata: {labels: {" + name + ": 'on'}}}"));
  }

  void deselect(TestTenant tenant) {
    tenant.patch("{metadata: {labels: {" + name + ": null}}}");
  }

  void patch(String yaml) {
    ALL.patch(name, yaml);
  }

  public void delete() {
    ALL.delete(name);
  }

  public String secretName(TestTenant tenant) {
    return tenant.name() + "-" + name;
  }

  boolean hasSecret(TestTenant tenant) {
    return tenant.sandbox().secrets.exists(secretName(tenant));
  }

  JsonNode secret(TestTenant tenant) {
    return tenant.sandbox().secrets.get(secretName(tenant));
  }

  Kubeconfig kubeconfig(TestTenant tenant) {
    return Kubeconfig.parse(tenant.secret(name).text("value"))
        .orElseThrow(() -> new AssertionError(secretName(tenant) + " holds no kubeconfig"));
  }

  public Credential credential(TestTenant tenant) {
    Kubeconfig kubeconfig = kubeconfig(tenant);
    return Credential.parse(kubeconfig.certificate(), kubeconfig.key());
  }

  /** Waits for these counts under the present spec. */
  public void awaitCounts(int selected, int available) {
    eventually(
        () -> {
          JsonNode object = ALL.get(name);
          JsonNode status = object.path("status");
          assertThat(status.path("observedGeneration"))
              .isEqualTo(object.at("/metadata/generation"));
          assertThat(status.path("resources").asInt()).as("%s", status).isEqualTo(selected);
          assertThat(status.path("availableResources").asInt())
              .as("%s", status)
              .isEqualTo(available);
        });
  }

  /** Waits until status has this one error and no other. */
  public void awaitError(String resource, String... words) {
    eventually(
        () ->
            assertThat(ALL.get(name).at("/status/errors"))
                .singleElement()
                .satisfies(
                    error -> {
                      assertThat(error.path("resource").asText()).isEqualTo(resource);
                      assertThat(error.path("message").asText()).contains(words);
                    }));
  }
}
