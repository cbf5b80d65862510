package io.kamaji.value;

import io.kamaji.api.Annotations;

/** Decides what a Secret should hold, given what it holds. Returning the input keeps it. */
@FunctionalInterface
public interface SecretContent {
  /**
   * Returns the wanted content.
   *
   * @param stored empty when the Secret does not exist
   * @param rotate whether the user has asked for new keys with {@link Annotations#ROTATE}
   */
  SecretData next(SecretData stored, boolean rotate);
}
