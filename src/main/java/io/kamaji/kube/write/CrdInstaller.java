package io.kamaji.kube.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.json.Json;
import io.kamaji.kube.ApiErrors;
import io.kamaji.pki.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Upgrades the cluster's CRDs to this build's, since Helm installs CRDs but never upgrades them. It
 * never downgrades one, as the API server would prune the newer fields from every stored object.
 */
public final class CrdInstaller {
  private static final Logger LOG = Logger.getLogger(CrdInstaller.class);
  private static final int ATTEMPTS = 3;

  /** The title of a CRD's schema. Unlike an annotation, it is replaced whenever the schema is. */
  private static final Pattern REVISION = Pattern.compile("title: \"?Revision ([0-9]{1,9})");

  private static final List<String> LABELS =
      List.of(ClusterApi.MOVABLE, ClusterApi.OLD_CONTRACT, ClusterApi.CONTRACT);

  private final KubernetesClient client;

  public CrdInstaller(KubernetesClient client) {
    this.client = client;
  }

  /**
   * The first line of a CRD's file: a hash of the parts that decide whether a live CRD is current.
   */
  public static String digestLine(JsonNode crd) {
    JsonNode policy = crd.at("/metadata/annotations").path("helm.sh/resource-policy");
    String labels =
        LABELS.stream()
            .map(key -> String.valueOf(crd.at("/metadata/labels").get(key)))
            .collect(Collectors.joining());
    return "# sha256: "
        + Digests.sha256(Json.writeSorted(crd.path("spec")) + policy.asText() + labels)
        + "\n";
  }

  public enum State {
    ABSENT,
    OUTDATED,
    CURRENT,
    NEWER
  }

  /** The revision in a CRD's file, which rises with each change; 0 if it has none. */
  public static int revisionIn(String file) {
    return REVISION
        .matcher(file)
        .results()
        .mapToInt(match -> Integer.parseInt(match.group(1)))
        .max()
        .orElse(0);
  }

  public State state(String name) {
    // Compare hashes of raw JSON: parsing both CRDs into the model would take a quarter of the
    // start time.
    String live = client.raw("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/" + name);
    if (live == null) {
      return State.ABSENT;
    }
    JsonNode crd = Json.parse(live);
    String ours = bundled(name);
    if (ours.startsWith(digestLine(crd))) {
      return State.CURRENT;
    }
    return isNewer(crd, ours) ? State.NEWER : State.OUTDATED;
  }

  public void install(Class<? extends HasMetadata> type) {
    install(HasMetadata.getFullResourceName(type));
  }

  public void install(String name) {
    if (state(name) == State.CURRENT) {
      return;
    }
    CustomResourceDefinition wanted =
        client
            .getKubernetesSerialization()
            .unmarshal(bundled(name), CustomResourceDefinition.class);
    for (int attempt = 1; ; attempt++) {
      try {
        converge(wanted);
        return;
      } catch (KubernetesClientException e) {
        // A conflict means that another replica is starting at the same moment.
        if (!ApiErrors.isConflict(e) || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private void converge(CustomResourceDefinition wanted) {
    CustomResourceDefinition live = client.resource(wanted).get();
    if (live == null) {
      // Use an apply, since RBAC can limit that to one name, which it cannot do for a create.
      client
          .resource(wanted)
          .fieldManager(Desired.FIELD_MANAGER)
          .forceConflicts()
          .serverSideApply();
    } else if (isNewer(Json.tree(live), bundled(wanted.getMetadata().getName()))) {
      LOG.warnf(
          "CRD %s is a later release's, and stays; its new fields are kept but not acted on",
          wanted.getMetadata().getName());
      return;
    } else {
      live.setSpec(wanted.getSpec());
      // cert-manager would inject a CA into Kamaji's conversion webhook, which is gone.
      live.setMetadata(
          live.getMetadata()
              .edit()
              .addToLabels(wanted.getMetadata().getLabels())
              .addToAnnotations(wanted.getMetadata().getAnnotations())
              .removeFromAnnotations("cert-manager.io/inject-ca-from")
              .build());
      client.resource(live).update();
    }
    LOG.infof("applied CRD %s", wanted.getMetadata().getName());
    client.resource(wanted).waitUntilCondition(CrdInstaller::isEstablished, 1, TimeUnit.MINUTES);
  }

  private static boolean isNewer(JsonNode live, String ours) {
    String title = live.at("/spec/versions/0/schema/openAPIV3Schema/title").asText();
    return revisionIn("title: " + title) > revisionIn(ours);
  }

  public static boolean isEstablished(@Nullable CustomResourceDefinition crd) {
    return crd != null
        && crd.getStatus() != null
        && crd.getStatus().getConditions() != null
        && crd.getStatus().getConditions().stream()
            .anyMatch(
                condition ->
                    "Established".equals(condition.getType())
                        && "True".equals(condition.getStatus()));
  }

  private static String bundled(String name) {
    try (InputStream file = CrdInstaller.class.getResourceAsStream("/crds/" + name + ".yaml")) {
      return new String(requireNonNull(file).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
