package io.kamaji.model.condition;

/** A value in a manifest that cannot work, named by its path. */
public final class InvalidField extends RuntimeException {
  private final String explanation;

  public InvalidField(String path, String cause) {
    this(path + ": " + cause);
  }

  public InvalidField(String explanation) {
    super(explanation, null, false, false);
    this.explanation = explanation;
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
