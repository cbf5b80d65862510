package io.kamaji.controller.shared.store;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.connection.StoreConnections;
import io.kamaji.model.validation.OverrideRules;
import io.kamaji.pki.Keys;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Checks that an override's DataStore may be used beside the tenant's own. */
@Singleton
public record OverrideStores(StoreConnections connections) {
  /** Throws {@link InvalidField}. An invalid store has no CA to compare, and so passes. */
  public void check(DataStore own, DataStore target) {
    Optional<OverrideRules.Store> first = describe(own);
    if (first.isPresent()) {
      describe(target).ifPresent(second -> OverrideRules.checkPair(first.get(), second));
    }
  }

  private Optional<OverrideRules.Store> describe(DataStore store) {
    try {
      StoreAccess access = connections.connect(store).access();
      Optional<String> authority = Optional.empty();
      if (store.getSpec().driver().capabilities().authenticatesByCertificate()) {
        authority =
            access
                .tls()
                .flatMap(StoreAccess.Tls::signer)
                .map(signer -> Keys.fingerprint(signer.certificate().getPublicKey()));
      }
      return Optional.of(new OverrideRules.Store(store.getMetadata().getName(), authority));
    } catch (InvalidDataStoreException e) {
      return Optional.empty();
    }
  }
}
