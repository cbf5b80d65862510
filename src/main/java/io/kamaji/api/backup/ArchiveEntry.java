package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** What can be read of an archive without its key. Format 1 has only a name, time and size. */
public record ArchiveEntry(
    @JsonPropertyDescription(NAME) @Required String archive,
    @JsonPropertyDescription(TIME) @Required String time,
    @JsonPropertyDescription("Size of the archive.") long bytes,
    @JsonPropertyDescription("How many keys it holds.") @Nullable Long keys,
    @JsonPropertyDescription(CLUSTER) @Nullable String cluster,
    @JsonPropertyDescription(SHA256) @Nullable String sha256,
    @JsonPropertyDescription(KEY_ID) @Nullable String keyID) {

  static final String NAME =
      "The archive's name in this namespace's folder, as a restore gives it.";
  static final String TIME = "When the data was read.";
  static final String CLUSTER =
      "The cluster that the archive holds: the UID of its Namespace kube-system.";
  static final String SHA256 = "SHA-256 of the archive, in hex.";
  static final String KEY_ID = "Identifies the key that opens the archive. It is no secret.";
}
