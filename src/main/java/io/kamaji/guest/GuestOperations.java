package io.kamaji.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Annotations;
import io.kamaji.json.Json;
import io.kamaji.limit.OneLine;
import io.kamaji.pki.Credential;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Renewal;
import io.kamaji.value.HostPort;
import io.kamaji.value.MetricSeries;
import io.kamaji.value.Worker;
import io.kamaji.value.addon.AddonObject;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.net.URLEncoder;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One-off work inside a tenant. Each method blocks, and throws {@link GuestException}. */
@Singleton
public record GuestOperations(Vertx vertx, OwnRequests counts) {
  /** These bound what a tenant can make us hold; Kubernetes supports 5,000 nodes. */
  static final int MOST_WORKERS = 20_000;

  static final int MOST_OBJECTS = 200_000;
  private static final int LONGEST_NAME = 253;
  private static final int LONGEST_USER = "system:node:".length() + LONGEST_NAME;

  /** A kubelet reports whatever text it likes. */
  private static final int LONGEST_VERSION = 64;

  /** Pages are small, since annotations can make one Secret's metadata a quarter of a megabyte. */
  private static final int SECRETS_A_PAGE = 12;

  private static final String REWRITING = "kamaji.clastix.io/rewriting";

  public List<Worker> workers(GuestAccess access) {
    return withClient(access, GuestOperations::workers);
  }

  public InstalledAddons install(GuestAccess access, List<AddonObject> objects) {
    return withClient(access, client -> new AddonInstallation(client).run(objects));
  }

  public boolean hasNodes(GuestAccess access) {
    return withClient(
        access,
        client ->
            !await(client.listMetadata("/api/v1/nodes?limit=1", "list nodes"))
                .path("items")
                .isEmpty());
  }

  /** The series of these names, from the one API server at this address. */
  public List<MetricSeries> metrics(GuestAccess access, HostPort server, List<String> names) {
    return withClient(access.at(List.of(server)), client -> await(client.metrics(names)));
  }

  /**
   * Has the API server store every Secret again, under its present key.
   *
   * @param twice for kine, whose newest row also holds the value before it
   */
  public void rewriteSecrets(GuestAccess access, boolean twice) {
    List<String> patches =
        twice ? List.of(annotation(REWRITING, "true"), annotation(REWRITING, null)) : List.of("{}");
    withClient(
        access,
        client -> {
          // The names come first, as a list cannot be continued for more than a few minutes.
          List<String> paths = new ArrayList<>();
          new PagedList("/api/v1/secrets?", SECRETS_A_PAGE, MOST_OBJECTS)
              .forEach(
                  uri -> client.listMetadata(uri, "list Secrets"),
                  item -> paths.add(pathOfSecret(item)));
          for (String path : paths) {
            for (String patch : patches) {
              await(client.mergeIfPresent("/api/v1/namespaces/" + path, patch, "rewrite " + path));
            }
          }
          return paths.size();
        });
  }

  /** Whether pods that start now are told to trust this CA. */
  public boolean publishes(GuestAccess access, X509Certificate authority) {
    String path = "/api/v1/namespaces/kube-system/configmaps/kube-root-ca.crt";
    JsonNode published =
        withClient(access, client -> await(client.read(path, "read kube-root-ca.crt")));
    return certificates(published.at("/data/ca.crt").asText()).contains(authority);
  }

  /** Removes other CAs from what aggregated API servers trust, and returns whether it found any. */
  public boolean removeOtherAuthorities(GuestAccess access, SharedAuthorities authorities) {
    String name = SharedAuthorities.CONFIG_MAP;
    String path = "/api/v1/namespaces/kube-system/configmaps/" + name;
    return withClient(
        access,
        client -> {
          JsonNode data =
              await(GuestClient.orIfGone(client.read(path, "read " + name), Json.object()))
                  .path("data");
          Map<String, String> corrections =
              authorities.corrections(entry -> data.path(entry).asText());
          if (!corrections.isEmpty()) {
            await(
                client.mergeIfPresent(
                    path, Json.write(Map.of("data", corrections)), "write " + name));
          }
          return !corrections.isEmpty();
        });
  }

  /**
   * The nodes that lack a certificate from this CA, or the annotation that says they trust it.
   * Certificate requests are deleted within the hour, so each one found is recorded on its Node.
   */
  public List<String> workersNotOn(GuestAccess access, X509Certificate authority) {
    String fingerprint = Keys.fingerprint(authority.getPublicKey());
    return withClient(
        access,
        client -> {
          Set<String> issuedTo = usersCertifiedBy(client, authority);
          List<String> waiting = new ArrayList<>();
          new PagedList("/api/v1/nodes?", 100, MOST_WORKERS)
              .forEach(
                  uri -> client.listMetadata(uri, "list nodes"),
                  node -> {
                    String name = name(node.at("/metadata/name"));
                    JsonNode annotations = node.at("/metadata/annotations");
                    boolean certified =
                        annotations.path(Annotations.CLIENT_CA).asText().equals(fingerprint);
                    if (!certified && issuedTo.contains("system:node:" + name)) {
                      await(
                          client.mergeIfPresent(
                              "/api/v1/nodes/" + segment(node.at("/metadata/name")),
                              annotation(Annotations.CLIENT_CA, fingerprint),
                              "annotate node " + name));
                      certified = true;
                    }
                    if (!certified
                        || !annotations.path(Annotations.TRUSTED_CA).asText().equals(fingerprint)) {
                      waiting.add(name);
                    }
                  });
          return waiting;
        });
  }

  private static Set<String> usersCertifiedBy(GuestClient client, X509Certificate authority) {
    Set<String> users = new HashSet<>();
    new PagedList(
            "/apis/certificates.k8s.io/v1/certificatesigningrequests?fieldSelector=spec.signerName%3Dkubernetes.io/kube-apiserver-client-kubelet&",
            100, MOST_OBJECTS)
        .forEach(
            uri -> client.read(uri, "list certificate requests"),
            request -> {
              byte[] pem =
                  Base64.getMimeDecoder().decode(request.at("/status/certificate").asText());
              List<X509Certificate> chain = certificates(new String(pem, UTF_8));
              if (!chain.isEmpty() && Renewal.isSignedBy(chain.get(0), authority)) {
                users.add(OneLine.of(Credential.commonNameOf(chain.get(0)), LONGEST_USER));
              }
            });
    return users;
  }

  private static List<Worker> workers(GuestClient client) {
    List<Worker> workers = new ArrayList<>();
    new PagedList("/api/v1/nodes?includeObject=None&", 500, MOST_WORKERS)
        .read(
            client::nodeTable,
            table -> {
              List<String> columns = table.path("columnDefinitions").findValuesAsText("name");
              for (JsonNode row : table.path("rows")) {
                JsonNode cells = row.path("cells");
                String name = name(cells.path(columns.indexOf("Name")));
                String version = cells.path(columns.indexOf("Version")).asText();
                workers.add(new Worker(name, OneLine.of(version, LONGEST_VERSION)));
              }
            });
    return workers;
  }

  <T> T withClient(GuestAccess access, Function<GuestClient, T> work) {
    Iterator<HostPort> addresses = access.addresses().iterator();
    while (true) {
      try (GuestClient client = new GuestClient(vertx, counts, access, addresses.next())) {
        return work.apply(client);
      } catch (CompletionException e) {
        if (!addresses.hasNext()
            || (e.getCause() instanceof GuestException refusal && refusal.answered())) {
          throw e.getCause() instanceof GuestException failure ? failure : e;
        }
      }
    }
  }

  private static List<X509Certificate> certificates(String text) {
    try {
      return Pem.certificates(text);
    } catch (InvalidPemException e) {
      return List.of();
    }
  }

  static String annotation(String key, @Nullable String value) {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/annotations").put(key, value);
    return patch.toString();
  }

  static String pathOfSecret(JsonNode secret) {
    return segment(secret.at("/metadata/namespace"))
        + "/secrets/"
        + segment(secret.at("/metadata/name"));
  }

  static String segment(JsonNode name) {
    return URLEncoder.encode(name(name), UTF_8);
  }

  /** Bounds a name from the tenant. Any name that an API server accepts is left unchanged. */
  static String name(JsonNode name) {
    return OneLine.of(name.asText(), LONGEST_NAME);
  }

  static <T> T await(Future<T> answer) {
    return answer.toCompletionStage().toCompletableFuture().join();
  }
}
