package io.kamaji.backup;

import io.kamaji.datastore.ClusterId;
import io.kamaji.datastore.StoredKey;
import io.kamaji.pki.Digests;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the Namespace that gives the {@link ClusterId} among an archive's keys. */
final class ClusterIdFinder {
  /** The end of the Namespace's key. Its start depends on the API server's --etcd-prefix. */
  private static final String NAME = "/" + ClusterId.KEY;

  private @Nullable StoredKey found;

  void lookIn(List<StoredKey> page) {
    for (StoredKey key : page) {
      // Other resources can end in the same name, but lie deeper.
      if (key.name().endsWith(NAME)
          && (found == null || key.name().length() < found.name().length())) {
        found = key;
      }
    }
  }

  /** A value that the tenant's own configuration encrypts is identified by its hash instead. */
  Optional<String> uid() {
    return Optional.ofNullable(found)
        .map(StoredKey::value)
        .map(
            value ->
                ClusterId.uidIn(value)
                    .orElseGet(() -> Digests.sha256(value.toByteArray()).substring(0, 32)));
  }
}
