package io.kamaji.datastore;

import java.util.concurrent.ExecutorService;

/**
 * An open DataStore.
 *
 * @param lane the one thread that changes this store, so that its hanging holds up no other
 */
public record StoreConnection(StoreAccess access, Driver driver, ExecutorService lane) {

  public void close() {
    driver.close();
  }
}
