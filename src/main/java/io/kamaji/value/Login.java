package io.kamaji.value;

/** A user name and password for a store. Both are empty if a client certificate is used instead. */
public record Login(String user, String password) {
  public static final Login NONE = new Login("", "");

  @Override
  public String toString() {
    return "Login[" + user + "]";
  }
}
