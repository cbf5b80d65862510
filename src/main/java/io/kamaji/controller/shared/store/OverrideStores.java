package io.kamaji.controller.shared.store;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.connection.StoreConnections;
import io.kamaji.model.validation.OverrideRules;
import io.kamaji.pki.Keys;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Judges an override's DataStore beside the tenant's own, for admission and for a pass. */
@Singleton
public final class OverrideStores {
  private final StoreConnections connections;

  OverrideStores(StoreConnections connections) {
    this.connections = connections;
  }

  /** Throws {@link InvalidField}. A store that is not valid has no CA to judge, and passes. */
  public void check(DataStore own, DataStore target) {
    describe(own)
        .ifPresent(
            first -> describe(target).ifPresent(second -> OverrideRules.checkPair(first, second)));
  }

  private Optional<OverrideRules.Store> describe(DataStore store) {
    try {
      Optional<String> authority =
          connections
              .connect(store)
              .access()
              .tls()
              .flatMap(StoreAccess.Tls::signer)
              .filter(
                  unused -> store.getSpec().driver().capabilities().authenticatesByCertificate())
              .map(signer -> Keys.fingerprint(signer.certificate().getPublicKey()));
      return Optional.of(new OverrideRules.Store(store.getMetadata().getName(), authority));
    } catch (InvalidDataStoreException e) {
      return Optional.empty();
    }
  }
}
