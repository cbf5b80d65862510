package io.kamaji.model.backup;

import com.google.common.base.Joiner;
import io.kamaji.api.Annotations;
import io.kamaji.api.backup.RestoreSpec;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.pki.Digests;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The restores that have filled a cluster, oldest first, each by a fingerprint of its name and its
 * archive. A backup or a manifest keeps those, but neither its UID nor its status. This is a stored
 * format.
 */
public record RestoreHistory(List<String> fingerprints) {
  /** The history's key in the tenant's data, which it lasts as long as. No API server uses it. */
  public static final String KEY = "/registry/kamaji/restores";

  /** The history's annotation on the tenant, for restores that left no trace in the data. */
  public static final String ANNOTATION = "kamaji.clastix.io/restored-by";

  public static final RestoreHistory NONE = new RestoreHistory(List.of());

  private static final int MOST = 1000;

  public static RestoreHistory parse(String text) {
    return NONE.and(
        new RestoreHistory(
            Stream.of(text.split(",", -1)).filter(word -> word.matches("[0-9a-f]{16}")).toList()));
  }

  public static RestoreHistory on(TenantControlPlane tenant) {
    return parse(Annotations.on(tenant, ANNOTATION).orElse(""));
  }

  public static RestoreHistory of(TenantRestore restore) {
    return new RestoreHistory(List.of(fingerprint(restore)));
  }

  public static String fingerprint(TenantRestore restore) {
    RestoreSpec spec = restore.getSpec();
    return digest(
        restore.getMetadata().getNamespace(),
        restore.getMetadata().getName(),
        spec.tenant(),
        restore.sourceNamespace(),
        spec.backup(),
        spec.location(),
        spec.archive(),
        spec.file() == null ? null : spec.file().tokenSHA256());
  }

  /** Identifies a failed attempt, by more of its spec, so that a corrected restore can run. */
  public static String fingerprintOfAttempt(TenantRestore restore) {
    RestoreSpec spec = restore.getSpec();
    return digest(
        fingerprint(restore),
        spec.keySecret().name(),
        spec.keySecret().key(),
        spec.dataStore(),
        Boolean.toString(spec.overwrite()),
        Boolean.toString(spec.newPKI()),
        Boolean.toString(spec.acceptWatcherRestart()));
  }

  /** The key in the tenant's data which says that this restore has failed. */
  public static String keyOfFailure(TenantRestore restore) {
    return "/registry/kamaji/failed-restores/" + fingerprintOfAttempt(restore);
  }

  public boolean has(TenantRestore restore) {
    return fingerprints.contains(fingerprint(restore));
  }

  public boolean isFull() {
    return fingerprints.size() >= MOST;
  }

  public RestoreHistory and(RestoreHistory later) {
    List<String> all =
        Stream.concat(fingerprints.stream(), later.fingerprints.stream()).distinct().toList();
    return new RestoreHistory(all.subList(Math.max(0, all.size() - MOST), all.size()));
  }

  public String text() {
    return String.join(",", fingerprints);
  }

  private static String digest(@Nullable String... parts) {
    return Digests.sha256(Joiner.on('\n').useForNull("").join(parts)).substring(0, 16);
  }
}
