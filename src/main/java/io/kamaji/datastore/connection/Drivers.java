package io.kamaji.datastore.connection;

import io.kamaji.datastore.Driver;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.etcd.EtcdDriver;
import io.kamaji.datastore.nats.NatsDriver;
import io.kamaji.datastore.sql.SqlDriver;

/** The driver for each kind of store. */
public final class Drivers {
  private Drivers() {}

  /** Makes the driver, which connects only when it is first called. */
  public static Driver open(StoreAccess access) {
    return switch (access.kind()) {
      case etcd -> new EtcdDriver(access);
      case PostgreSQL -> SqlDriver.postgres(withAdmin(access));
      case MySQL -> SqlDriver.mySql(withAdmin(access));
      case NATS -> new NatsDriver(access);
    };
  }

  private static StoreAccess withAdmin(StoreAccess access) {
    if (access.login().isEmpty() && access.client().isEmpty()) {
      throw new InvalidDataStoreException(
          "BasicAuthValidationFailed",
          "spec.basicAuth",
          "is needed, unless a client certificate names the administrator");
    }
    return access;
  }
}
