package io.kamaji.api.backup;

/** The patterns for names in backup resources. No such name can escape a folder or a URL's path. */
public final class Names {
  private static final String PART = "[a-z0-9][a-z0-9.-]*";

  public static final String ARCHIVE = "^" + PART + "/" + PART + "$";

  // These are CEL rules because they can carry a message; a failed pattern only quotes itself.
  static final String IS_OBJECT = "self.matches('^" + PART + "$')";
  static final String IS_ARCHIVE = "self.matches('" + ARCHIVE + "')";
  static final String NOT_OBJECT = " must be a name of lower-case letters, digits, '-' and '.'";

  private Names() {}
}
