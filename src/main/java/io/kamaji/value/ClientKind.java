package io.kamaji.value;

import java.util.stream.Stream;

/**
 * What a client says about itself by the server name in its ClientHello. That is all a waker can
 * see of it, since the waker does not terminate TLS.
 */
public enum ClientKind {
  /** Has a kubeconfig made for people, and wakes any tenant. */
  PERSON("kamaji-wake."),
  /** The operator, Cluster API or a monitor. It never wakes a tenant. */
  BACKGROUND("kamaji-background."),
  /**
   * Sends the tenant's plain name or none, as kubelets do. It wakes only a tenant without Nodes.
   */
  OTHER("");

  private final String prefix;

  ClientKind(String prefix) {
    this.prefix = prefix;
  }

  public static ClientKind sending(String serverName) {
    return Stream.of(values())
        .filter(kind -> serverName.startsWith(kind.prefix))
        .findFirst()
        .orElseThrow();
  }

  /** The server name that this kind of client sends when it dials the host. */
  public String nameFor(String host) {
    return prefix + host;
  }

  public boolean wakes(boolean tenantHasNodes) {
    return this == PERSON || (this == OTHER && !tenantHasNodes);
  }
}
