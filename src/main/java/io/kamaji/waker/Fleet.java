package io.kamaji.waker;

import io.kamaji.value.HostPort;
import java.util.List;
import java.util.Map;

/** What a waker knows of the tenants, and the one thing that it can do to them. */
public interface Fleet {
  /**
   * A tenant that may sleep.
   *
   * @param configured whether its administrator has been given its rights, which takes a first run
   */
  record Sleeper(String namespace, String name, String uid, boolean hasNodes, boolean configured) {}

  /** The API server of a pod that is not being stopped. */
  record ApiServer(HostPort address, boolean ready) {}

  /** The tenants, by their ports. */
  Map<Integer, Sleeper> tenants();

  List<ApiServer> apiServers(Sleeper tenant);

  /** Whether the address is that of a control plane pod of another tenant. */
  boolean isOtherTenant(Sleeper tenant, String client);

  /**
   * Starts a pod, unless one is starting or the tenant may not have one. Blocks, and returns
   * whether it did.
   */
  boolean start(Sleeper tenant, String client);
}
