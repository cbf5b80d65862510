package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.LocationSpec;
import io.kamaji.backup.Bucket;
import io.kamaji.backup.S3Location;
import io.kamaji.backup.S3Login;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.cache.Cache;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The BackupLocations, and a client for each that lasts while its spec and credentials do. */
@Singleton
public final class BackupLocations {
  private static final String TOKEN_FILE = "AWS_WEB_IDENTITY_TOKEN_FILE";

  /** Filled on the leader alone. */
  final Cache<BackupLocation> cache = new Cache<>();

  private record Client(LocationSpec.S3 spec, S3Login login, S3Location s3) {}

  private final Map<String, Client> clients = new ConcurrentHashMap<>();
  private final KubernetesClient client;

  BackupLocations(KubernetesClient client) {
    this.client = client;
  }

  boolean exists(String name) {
    return cache.find(null, name).isPresent();
  }

  void forgetClient(String name) {
    clients.remove(name);
  }

  /** Reads the location live, so that a namespace that was just removed from it gets no access. */
  public Bucket bucket(String namespace, String name) {
    BackupLocation live = client.resources(BackupLocation.class).withName(name).get();
    return connect(name, specFor(namespace, name, Optional.ofNullable(live))).folderOf(namespace);
  }

  /** Throws what would stop a backup. It goes by the last probe, and does not call the server. */
  void requireUsable(String namespace, String name) {
    specFor(namespace, name, cache.find(null, name));
    Optional<String> fault = faultOf(name);
    if (fault.isPresent()) {
      throw BackupLookups.waiting(fault.get());
    }
  }

  Optional<String> faultOf(String name) {
    return cache
        .find(null, name)
        .flatMap(found -> Conditions.find(found.statusOrEmpty().conditions(), Stage.READY))
        .map(Verdict::of)
        .filter(ready -> !ready.holds())
        .map(ready -> "BackupLocation " + name + " is not ready. " + ready.message());
  }

  S3Location connect(String name, LocationSpec.S3 spec) {
    S3Login login = loginOf(spec);
    Client known = clients.get(name);
    if (known == null || !known.spec().equals(spec) || !known.login().equals(login)) {
      try {
        known = new Client(spec, login, new S3Location(spec, login));
      } catch (InvalidPemException e) {
        throw BackupLookups.waiting(
            "BackupLocation " + name + ": spec.s3.certificateAuthority: " + e.getMessage() + ".");
      }
      clients.put(name, known);
    }
    return known.s3();
  }

  private static LocationSpec.S3 specFor(
      String namespace, String name, Optional<BackupLocation> location) {
    Optional<String> fault = location.flatMap(Unreadable::in);
    if (fault.isPresent()) {
      throw BackupLookups.waiting(
          "BackupLocation " + name + " cannot be read: " + fault.get() + ".");
    }
    LocationSpec spec =
        location
            .map(BackupLocation::getSpec)
            .orElseThrow(() -> BackupLookups.waiting("Waiting for BackupLocation " + name + "."));
    if (!spec.allows(namespace)) {
      throw new Refused(
          "BackupLocation " + name + " does not list this namespace in spec.namespaces.");
    }
    return spec.s3();
  }

  private S3Login loginOf(LocationSpec.S3 spec) {
    LocationSpec.WebIdentity identity = spec.webIdentity();
    if (identity != null) {
      // Never a path from the spec, whose author could then have any of the operator's files sent
      // out.
      Optional<String> tokenFile = Text.given(System.getenv(TOKEN_FILE));
      if (tokenFile.isEmpty()) {
        throw BackupLookups.waiting(
            "spec.s3.webIdentity needs a token, but the operator's pod has no " + TOKEN_FILE + ".");
      }
      return new S3Login.Role(identity, Path.of(tokenFile.get()));
    }
    LocationSpec.Credentials reference = spec.credentialsSecret();
    if (reference == null) {
      throw BackupLookups.waiting(
          "The BackupLocation needs spec.s3.credentialsSecret or webIdentity.");
    }
    String secret = reference.namespace() + "/" + reference.name();
    SecretData data = BackupLookups.secret(client, reference.namespace(), reference.name());
    return new S3Login.Keys(
        BackupLookups.entry(data, secret, "AWS_ACCESS_KEY_ID"),
        BackupLookups.entry(data, secret, "AWS_SECRET_ACCESS_KEY"),
        Text.given(data.text("AWS_SESSION_TOKEN")));
  }
}
