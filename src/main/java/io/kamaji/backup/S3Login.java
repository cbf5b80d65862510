package io.kamaji.backup;

import io.kamaji.api.backup.LocationSpec;
import java.nio.file.Path;
import java.util.Optional;

/** How the operator signs in to a bucket. Nothing else is ever tried. */
public sealed interface S3Login {
  /** With a session token if the keys are temporary. */
  record Keys(String id, String secret, Optional<String> sessionToken) implements S3Login {
    @Override
    public String toString() {
      return "S3Login.Keys";
    }
  }

  /** The kubelet renews the token, so the file is read for each session. */
  record Role(LocationSpec.WebIdentity identity, Path tokenFile) implements S3Login {}
}
