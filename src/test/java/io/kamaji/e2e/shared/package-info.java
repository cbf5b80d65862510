/** Tenants behind one address and port, with a real Traefik and the real Gateway API. */
package io.kamaji.e2e.shared;
