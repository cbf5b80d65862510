package io.kamaji.api.backup;

/** The names that backup resources may hold, none of which can leave a folder or a URL's path. */
public final class Names {
  private static final String PART = "[a-z0-9][a-z0-9.-]*";

  public static final String OBJECT = "^" + PART + "$";
  public static final String ARCHIVE = "^" + PART + "/" + PART + "$";

  private Names() {}
}
