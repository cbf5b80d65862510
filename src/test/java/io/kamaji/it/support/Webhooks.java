package io.kamaji.it.support;

import static io.kamaji.it.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.pki.Pem;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;

/** The two webhook configurations, with no CA bundle, since the operator writes that. */
public final class Webhooks {
  public static final String MUTATE = "/mutate-kamaji-clastix-io-v1alpha1-tenantcontrolplane";
  public static final String VALIDATE = "/validate-kamaji-clastix-io-v1alpha1-tenantcontrolplane";

  /** Merged into a tenant, this stores it unchecked, as if an older operator had let it in. */
  public static final String UNCHECKED = "{metadata: {labels: {unchecked: 'true'}}}";

  private static final List<String> KINDS = List.of("mutating", "validating");

  private Webhooks() {}

  /** Returns once the API server calls both. */
  public static void register(OperatorProcess operator, Resources tenants) {
    create(tenants.server(), "mutating", operator.webhook.url() + MUTATE);
    create(tenants.server(), "validating", operator.webhook.url() + VALIDATE);
    // An API server that loads a configuration for a request just as it is updated keeps the old
    // one for good. So no request is made until the operator has written the bundles.
    for (String kind : KINDS) {
      Resources configurations = configurations(kind).on(tenants.server());
      eventually(() -> assertThat(bundle(configurations.get(name(kind)))).isNotEmpty());
    }
    eventually(
        () -> {
          assertThat(isDefaulted(tenants.tryCreate(Manifests.tenant("probe")).accepted())).isTrue();
          assertThat(tenants.tryCreate(invalidTenant()).refusal()).contains("denied the request");
        });
  }

  /** Returns once the API server calls neither. */
  public static void remove(Resources tenants) {
    KINDS.forEach(kind -> configurations(kind).on(tenants.server()).erase(name(kind)));
    eventually(
        () -> {
          assertThat(isDefaulted(tenants.tryCreate(Manifests.tenant("probe")).accepted()))
              .isFalse();
          tenants.tryCreate(invalidTenant()).accepted();
        });
  }

  /** The CA that each configuration trusts. */
  public static List<X509Certificate> authorities() {
    return KINDS.stream()
        .map(kind -> bundle(configurations(kind).get(name(kind))))
        .flatMap(
            bundle ->
                Pem.certificates(new String(Base64.getDecoder().decode(bundle), UTF_8)).stream())
        .toList();
  }

  private static String bundle(JsonNode configuration) {
    return configuration.at("/webhooks/0/clientConfig/caBundle").asText();
  }

  public static JsonNode invalidTenant() {
    return Manifests.tenant("probe", "{kubernetes: {version: latest}}");
  }

  private static boolean isDefaulted(JsonNode tenant) {
    return tenant.at("/spec/networkProfile").has("dnsServiceIPs");
  }

  public static void create(Http server, String kind, String url) {
    String manifest =
        """
        metadata: {name: %s}
        webhooks:
          - name: %stenantcontrolplane.kb.io
            admissionReviewVersions: [v1]
            failurePolicy: Fail
            sideEffects: None
            timeoutSeconds: 30
            clientConfig: {url: "%s"}
            objectSelector: {matchExpressions: [{key: unchecked, operator: DoesNotExist}]}
            rules:
              - apiGroups: [kamaji.clastix.io]
                apiVersions: [v1alpha1]
                resources: [tenantcontrolplanes]
                operations: [CREATE, UPDATE]
        """
            .formatted(name(kind), kind.charAt(0), url);
    configurations(kind).on(server).create(Manifests.yaml(manifest));
  }

  public static String name(String kind) {
    return "kamaji-" + kind + "-webhook-configuration";
  }

  public static Resources configurations(String kind) {
    return new Resources("/apis/admissionregistration.k8s.io/v1/" + kind + "webhookconfigurations");
  }
}
