package io.kamaji.datastore;

import io.kamaji.value.Login;

/**
 * What a store has given a tenant.
 *
 * @param login what the tenant signs in with, which is not always what was asked for
 * @param replicas of a NATS bucket, which its administrator may change; 1 in other stores
 */
public record Provision(boolean holdsData, Login login, int replicas) {
  public Provision(boolean holdsData, Login login) {
    this(holdsData, login, 1);
  }
}
