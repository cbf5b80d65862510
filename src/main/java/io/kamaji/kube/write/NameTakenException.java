package io.kamaji.kube.write;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** An object that the operator wants to write already exists and belongs to someone else. */
public final class NameTakenException extends RuntimeException {
  NameTakenException(HasMetadata object, String situation) {
    super(
        object.getKind() + " " + object.getMetadata().getName() + " " + situation,
        null,
        false,
        false);
  }
}
