package io.kamaji.cli.plugin;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.ClientKeys;
import io.kamaji.kube.SharedEventLoops;
import io.kamaji.kube.VertxSupport;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import io.vertx.core.Vertx;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The plugin's connection to one namespace of the management cluster, with the user's own rights.
 */
public final class ManagementCluster implements AutoCloseable {
  private final Vertx vertx = VertxSupport.standalone();
  public final KubernetesClient client;
  public final String namespace;

  public ManagementCluster(Config config, String namespace) {
    this.client = open(config);
    this.namespace = namespace;
  }

  public TenantControlPlane tenant(String name) {
    return require(TenantControlPlane.class, name);
  }

  public <T extends HasMetadata> T require(Class<T> type, String name) {
    String kind = HasMetadata.getKind(type);
    String where = Namespaced.class.isAssignableFrom(type) ? " in namespace " + namespace : "";
    return find(type, name)
        .orElseThrow(() -> new CommandFailure(kind + " \"" + name + "\" not found" + where));
  }

  public <T extends HasMetadata> Optional<T> find(Class<T> type, String name) {
    if (!name.matches("[a-z0-9][a-z0-9.-]*")) {
      throw new CommandFailure(
          "\"" + name + "\" is not a name: use lower-case letters, digits, '-' and '.'");
    }
    Optional<T> found =
        Optional.ofNullable(client.resources(type).inNamespace(namespace).withName(name).get());
    Optional<String> fault = found.flatMap(Unreadable::in);
    if (fault.isPresent()) {
      throw new CommandFailure(
          "%s \"%s\" cannot be read: %s".formatted(HasMetadata.getKind(type), name, fault.get()));
    }
    return found;
  }

  /**
   * Fails early for a missing object, for which the operator would wait for ever. A user who may
   * not read the object is let through.
   */
  public void failIfMissing(Class<? extends HasMetadata> type, String name) {
    try {
      require(type, name);
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
    }
  }

  List<TenantControlPlane> tenants() {
    return client.resources(TenantControlPlane.class).inNamespace(namespace).list().getItems();
  }

  /** One entry of a tenant's admin Secret, such as admin.conf. */
  public String kubeconfigText(String name, String entry) {
    TenantControlPlane tenant = tenant(name);
    return find(Secret.class, TenantSecret.ADMIN_KUBECONFIG.nameFor(name))
        .flatMap(secret -> Text.given(SecretData.of(secret).text(entry)))
        .orElseThrow(
            () ->
                new CommandFailure(
                    "tenant " + name + " has no kubeconfig yet. " + Waiter.readiness(tenant)));
  }

  public Kubeconfig kubeconfig(String name, String entry) {
    return Kubeconfig.parse(kubeconfigText(name, entry))
        .orElseThrow(
            () ->
                new CommandFailure("the " + entry + " of tenant " + name + " is not a kubeconfig"));
  }

  public SecretData secret(String tenant, TenantSecret secret) {
    return SecretData.of(require(Secret.class, secret.nameFor(tenant)));
  }

  /** Creates the resource with a generated name that starts with the tenant's. */
  public <T extends HasMetadata> T createFor(String tenant, T resource) {
    resource.setMetadata(
        new ObjectMetaBuilder().withNamespace(namespace).withGenerateName(tenant + "-").build());
    return client.resource(resource).create();
  }

  public <T extends HasMetadata> void annotate(T object, String key, String value) {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").putObject("annotations").put(key, value);
    merge(object, patch);
  }

  public <T extends HasMetadata> void merge(T object, ObjectNode patch) {
    client.resource(object).patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(patch));
  }

  /**
   * Works with a client for a tenant's own API server. It uses nothing of the user's kubeconfig, so
   * that none of their credentials reaches a tenant.
   *
   * @param action what the work does, to follow "cannot"
   */
  public <T> T inTenant(Kubeconfig admin, String action, Function<KubernetesClient, T> work) {
    try (KubernetesClient tenant = open(Config.fromKubeconfig(admin.write("tenant", "admin")))) {
      try {
        return work.apply(tenant);
      } catch (KubernetesClientException e) {
        throw new CommandFailure("cannot " + action + ": " + describe(e, tenant));
      }
    }
  }

  String describe(KubernetesClientException error) {
    return describe(error, client);
  }

  private static String describe(KubernetesClientException error, KubernetesClient source) {
    Throwable cause = Throwables.getRootCause(error);
    return error.getStatus() == null
        ? "no answer from " + source.getMasterUrl() + ": " + cause.getMessage()
        : ApiErrors.describe(error);
  }

  private KubernetesClient open(Config config) {
    try {
      ClientKeys.configure(config);
    } catch (UncheckedIOException | InvalidPemException e) {
      throw new CommandFailure("the kubeconfig's client key cannot be read");
    }
    // No retries: an upload cannot be sent twice from one stream, and a user should see an error at
    // once.
    config.setRequestRetryBackoffLimit(0);
    return new KubernetesClientBuilder()
        .withConfig(config)
        .withKubernetesSerialization(
            new KubernetesSerialization(
                Unreadable.tolerate(
                    new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)),
                false))
        .withHttpClientFactory(new SharedEventLoops(vertx))
        .build();
  }

  @Override
  public void close() {
    client.close();
    vertx.close();
  }
}
