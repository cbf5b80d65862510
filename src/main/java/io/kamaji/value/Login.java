package io.kamaji.value;

/** A name and a password for a store; both are empty where a certificate signs in. */
public record Login(String user, String password) {
  public static final Login NONE = new Login("", "");

  @Override
  public String toString() {
    return "Login[" + user + "]";
  }
}
