package io.kamaji.pki;

/** PEM text lacks the expected key or certificate. The message never quotes the text. */
public final class InvalidPemException extends RuntimeException {
  InvalidPemException(String message) {
    super(message);
  }
}
