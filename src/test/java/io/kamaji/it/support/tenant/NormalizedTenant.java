package io.kamaji.it.support.tenant;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.kamaji.api.Labels;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import java.security.cert.X509Certificate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A tenant's objects in words that do not depend on its name, UID, address or random keys, so that
 * two can be compared. A certificate is its subject, its names and the Secret of the CA that signed
 * it; a checksum is the name of the Secret that now has it.
 */
public final class NormalizedTenant {
  private static final String VOLATILE =
      """
      status: null
      metadata:
        uid: null
        resourceVersion: null
        generation: null
        creationTimestamp: null
        managedFields: null
        annotations: {kamaji.clastix.io/applied-hash: null, certs.kamaji.clastix.io/rotate: null}
      """;

  private final TestTenant tenant;
  private final Map<String, String> words = new LinkedHashMap<>();
  private final Map<String, X509Certificate> authorities = new TreeMap<>();
  private final SortedMap<String, String> objects = new TreeMap<>();

  public NormalizedTenant(TestTenant tenant, String uid) {
    this.tenant = tenant;
    Sandbox sandbox = tenant.sandbox();
    List<JsonNode> secrets = labelled(sandbox.secrets);
    List<JsonNode> services = labelled(sandbox.services);
    List<JsonNode> configMaps = labelled(sandbox.configMaps);
    authorities.put("the store's CA", Etcd.CA.certificate());
    secrets.forEach(this::learn);
    configMaps.forEach(
        map ->
            words.put(
                SecretData.checksumOfText(Json.read(map, ConfigMap.class).getData()), "DATA-SUM"));
    words.put(uid, "UID");
    words.put(tenant.name(), "NAME");
    services.forEach(service -> words.put(service.at("/spec/clusterIP").asText(), "CLUSTER-IP"));

    secrets.forEach(secret -> add("Secret", described(secret)));
    services.forEach(service -> add("Service", withoutAllocatedPorts(service)));
    configMaps.forEach(map -> add("ConfigMap", map));
    labelled(sandbox.deployments).forEach(found -> add("Deployment", found));
    labelled(sandbox.in("/apis/policy/v1", "poddisruptionbudgets"))
        .forEach(found -> add("PodDisruptionBudget", found));
    labelled(sandbox.in("/apis/networking.k8s.io/v1", "ingresses"))
        .forEach(found -> add("Ingress", found));
    if (sandbox.tenants.exists(tenant.name())) {
      add("TenantControlPlane", withOutcome(tenant.get()));
    }
  }

  /** By kind and name. */
  public SortedMap<String, String> objects() {
    return new TreeMap<>(objects);
  }

  public String inCommonWords(String text) {
    for (Map.Entry<String, String> word : words.entrySet()) {
      // 192.0.2.1 must not be found in 192.0.2.17.
      String end = word.getValue().equals("CLUSTER-IP") ? "\\b" : "";
      text = text.replaceAll(Pattern.quote(word.getKey()) + end, word.getValue());
    }
    return text;
  }

  private List<JsonNode> labelled(Resources kind) {
    return kind.listLabelled(Labels.NAME + "=" + tenant.name());
  }

  private void learn(JsonNode secret) {
    String component = secret.at("/metadata/labels").path(Labels.COMPONENT).asText();
    SecretData data = Manifests.dataOf(secret);
    words.put(data.checksum(), "SUM-OF-" + component);
    Stream.of("ca", "front-proxy-ca")
        .filter(stem -> data.has(stem + ".key"))
        .map(stem -> Certificates.in(data, stem).certificate())
        .forEach(
            certificate -> {
              authorities.put(component, certificate);
              words.put(Keys.fingerprint(certificate.getPublicKey()), "KEY-OF-" + component);
            });
  }

  private void add(String kind, JsonNode object) {
    objects.put(
        inCommonWords(kind + " " + Manifests.nameOf(object)),
        Json.parse(inCommonWords(Json.writeSorted(Manifests.merged(object, VOLATILE))))
            .toPrettyString());
  }

  private JsonNode described(JsonNode secret) {
    SecretData data = Manifests.dataOf(secret);
    ObjectNode copy = secret.deepCopy();
    for (String key : data.encoded().keySet()) {
      copy.withObject("/data").put(key, describe(key, data));
    }
    return copy;
  }

  private String describe(String key, SecretData data) {
    String text = data.text(key);
    if (key.endsWith(".crt")) {
      String keyName = key.replace(".crt", ".key");
      return data.has(keyName) ? describe(text, data.text(keyName)) : describe(text);
    }
    if (key.endsWith(".conf") || key.endsWith(".svc")) {
      Kubeconfig config = Kubeconfig.parse(text).orElseThrow();
      return "%s, trusting %s, as %s"
          .formatted(
              config.server(),
              describe(config.authority()),
              describe(config.certificate(), config.key()));
    }
    return key.matches("DB_(SCHEMA|USER|CONNECTION_STRING)") || text.isEmpty() ? text : "random";
  }

  /** Throws unless the key is the certificate's. */
  private String describe(String certificate, String key) {
    return describe(Credential.parse(certificate, key).certificatePem());
  }

  private String describe(String bundle) {
    return Pem.certificates(bundle).stream()
        .map(
            certificate ->
                "%s for %s, signed by %s"
                    .formatted(
                        certificate.getSubjectX500Principal(),
                        Certificates.hosts(certificate),
                        authorities.keySet().stream()
                            .filter(ca -> Certificates.isSignedBy(certificate, authorities.get(ca)))
                            .toList()))
        .collect(Collectors.joining("; "));
  }

  private static JsonNode withoutAllocatedPorts(JsonNode service) {
    JsonNode copy = service.deepCopy();
    boolean balanced = copy.at("/spec/type").asText().equals("LoadBalancer");
    // The operator chooses only node ports that equal their ports.
    copy.findParents("nodePort").stream()
        .filter(port -> balanced || !port.get("nodePort").equals(port.get("port")))
        .forEach(port -> ((ObjectNode) port).put("nodePort", "any"));
    return copy;
  }

  /** Status also holds times and history, which may differ. */
  private static JsonNode withOutcome(ObjectNode resource) {
    ObjectNode outcome = resource.putObject("outcome");
    resource
        .at("/status/conditions")
        .forEach(
            condition -> outcome.set(condition.path("type").asText(), condition.path("reason")));
    Stream.of("/controlPlaneEndpoint", "/storage/dataStoreName", "/storage/migration/phase")
        .forEach(field -> outcome.put(field, resource.at("/status" + field).asText()));
    return resource;
  }
}
