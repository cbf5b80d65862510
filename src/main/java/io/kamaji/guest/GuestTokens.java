package io.kamaji.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.json.Json;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Finds and replaces the service-account tokens of an earlier key inside a tenant. Each method
 * blocks, and throws {@link GuestException}.
 */
@Singleton
public record GuestTokens(GuestOperations operations) {
  /** A kubelet renews a token after four fifths of its lifetime, or after this. */
  private static final Duration OLDEST_TOKEN = Duration.ofDays(1);

  /** The time for a kubelet to write a renewed token, and for a client to read it again. */
  private static final Duration DELIVERY = Duration.ofMinutes(3);

  /** Pods that may hold an old token, and when the last of them will have a new one. */
  public record Pods(NameTally names, Instant renewedBy) {}

  /** The API does not show a pod's token, so this goes by its age and by the kubelet's schedule. */
  public Pods podsWithTokensFromBefore(GuestAccess access, Instant since, Instant now) {
    if (now.isAfter(since.plus(OLDEST_TOKEN).plus(DELIVERY))) {
      return new Pods(new NameTally(), since);
    }
    return operations.withClient(
        access,
        client -> {
          NameTally names = new NameTally();
          TreeSet<Instant> latest = new TreeSet<>(Set.of(since));
          new PagedList(
                  "/api/v1/pods?fieldSelector=spec.nodeName!%3D,status.phase!%3DSucceeded,status.phase!%3DFailed&",
                  100, GuestOperations.MOST_OBJECTS)
              .forEach(
                  uri -> client.read(uri, "list pods"),
                  pod -> {
                    long lifetime = longestTokenSeconds(pod);
                    Instant renewed = since.plus(renewalOf(lifetime));
                    if (lifetime > 0 && isOlder(pod, since) && now.isBefore(renewed)) {
                      names.add(nameOf(pod));
                      latest.add(renewed);
                      latest.pollFirst();
                    }
                  });
          return new Pods(names, latest.last());
        });
  }

  /** The token Secrets whose token one of these keys has signed. */
  public NameTally secretsSignedBy(GuestAccess access, Set<String> keys) {
    return operations.withClient(
        access,
        client -> {
          NameTally found = new NameTally();
          eachTokenSecret(
              client,
              secret -> {
                if (keys.contains(keyOf(secret))) {
                  found.add(nameOf(secret));
                }
              });
          return found;
        });
  }

  /**
   * Empties the token Secrets that these keys have signed, so that the controller manager fills
   * them again. Returns the Secrets that have no token now.
   */
  public NameTally reissueSecrets(GuestAccess access, Set<String> keys) {
    return operations.withClient(
        access,
        client -> {
          NameTally empty = new NameTally();
          // The names come first, as a list cannot be continued for more than a few minutes.
          List<String> paths = new ArrayList<>();
          eachTokenSecret(
              client,
              secret -> {
                boolean old = keys.contains(keyOf(secret));
                if (old) {
                  paths.add(GuestOperations.pathOfSecret(secret));
                }
                if (old || secret.at("/data/token").asText().isEmpty()) {
                  empty.add(nameOf(secret));
                }
              });
          ObjectNode patch = Json.object();
          patch.putObject("data").putNull("token");
          for (String path : paths) {
            GuestOperations.await(
                client.mergeIfPresent(
                    "/api/v1/namespaces/" + path,
                    patch.toString(),
                    "replace the token in " + path));
          }
          return empty;
        });
  }

  private static void eachTokenSecret(GuestClient client, Consumer<JsonNode> each) {
    new PagedList(
            "/api/v1/secrets?fieldSelector=type%3Dkubernetes.io/service-account-token&",
            100, GuestOperations.MOST_OBJECTS)
        .forEach(uri -> client.read(uri, "list token Secrets"), each);
  }

  /** The {@code kid} in the token's header; empty if it has none. */
  private static String keyOf(JsonNode secret) {
    try {
      String token =
          new String(Base64.getDecoder().decode(secret.at("/data/token").asText()), UTF_8);
      String header = token.substring(0, Math.max(0, token.indexOf('.')));
      return Json.parse(new String(Base64.getUrlDecoder().decode(header), UTF_8))
          .path("kid")
          .asText();
    } catch (IllegalArgumentException notAToken) {
      return "";
    }
  }

  private static long longestTokenSeconds(JsonNode pod) {
    return pod.at("/spec/volumes")
        .valueStream()
        .flatMap(volume -> volume.at("/projected/sources").valueStream())
        .mapToLong(source -> source.at("/serviceAccountToken/expirationSeconds").asLong())
        .max()
        .orElse(0);
  }

  private static Duration renewalOf(long lifetimeSeconds) {
    return Duration.ofSeconds(
            Math.min(Math.max(0, lifetimeSeconds) / 5 * 4, OLDEST_TOKEN.toSeconds()))
        .plus(DELIVERY);
  }

  private static boolean isOlder(JsonNode pod, Instant time) {
    try {
      return Instant.parse(pod.at("/metadata/creationTimestamp").asText()).isBefore(time);
    } catch (DateTimeParseException e) {
      return true;
    }
  }

  private static String nameOf(JsonNode object) {
    return GuestOperations.name(object.at("/metadata/namespace"))
        + "/"
        + GuestOperations.name(object.at("/metadata/name"));
  }
}
