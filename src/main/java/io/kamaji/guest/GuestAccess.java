package io.kamaji.guest;

import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.util.List;

/**
 * How the operator reaches a tenant's API server.
 *
 * @param serverName the name that its certificate must hold
 * @param addresses where to dial, best first
 */
public record GuestAccess(
    HostPort serverName, List<HostPort> addresses, String authority, Credential client) {
  GuestAccess at(List<HostPort> others) {
    return new GuestAccess(serverName, others, authority, client);
  }
}
