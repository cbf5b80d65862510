package io.kamaji.kube.write;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** An object has the name of one of ours but is not ours to change. */
public final class NameTakenException extends RuntimeException {
  NameTakenException(HasMetadata object, String situation) {
    super(
        object.getKind() + " " + object.getMetadata().getName() + " " + situation,
        null,
        false,
        false);
  }
}
