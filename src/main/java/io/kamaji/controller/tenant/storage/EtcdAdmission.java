package io.kamaji.controller.tenant.storage;

import io.kamaji.controller.shared.store.SiblingLookup;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.connection.SiblingStores;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreCapacity;
import io.kamaji.model.datastore.StoreIsolation;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Admits a tenant to an etcd only if its client certificate will open no other tenant's data, there
 * or in a sibling store, which is one that trusts the same CA. Each method blocks.
 */
@Singleton
record EtcdAdmission(Caches caches, SiblingLookup siblings) {
  /**
   * Runs the provisioning if no sibling store has given the user name to another tenant. A tenant
   * that has a certificate for that name already is not checked, since it gains nothing.
   */
  <T> T claimingUser(
      Claim claim,
      String store,
      StoreConnection connection,
      BooleanSupplier hasCertificate,
      Supplier<T> provisioning) {
    String user = claim.names().user();
    if (isNamedAfter(user, claim.uid()) || hasCertificate.getAsBoolean()) {
      return provisioning.get();
    }
    // No tenant may take another's UID as its user name. That is why a user named after its own
    // tenant's UID needs no check in the siblings.
    if (caches
        .tenants
        .values()
        .anyMatch(other -> isNamedAfter(user, other.getMetadata().getUid()))) {
      throw new NameRefusedException("user \"" + user + "\" is the UID of another tenant");
    }
    return siblings.of(store, connection).claimingUser(claim, provisioning);
  }

  /**
   * Objects to a new tenant if the store or a sibling does not isolate its tenants, and the tenant
   * could then read another namespace's data, or be read from another namespace.
   */
  Optional<Verdict> objection(String namespace, String name, StoreConnection connection) {
    if (caches.dataStores.values().noneMatch(store -> new StoreIsolation(store).isLacking())) {
      return Optional.empty();
    }
    List<SiblingStores.Sibling> group =
        Stream.concat(
                Stream.of(new SiblingStores.Sibling(name, connection, true)),
                siblings.of(name, connection).siblings().stream())
            .filter(member -> member.connection().access().client().isPresent())
            .toList();
    Map<String, StoreIsolation> lacking = new HashMap<>();
    for (SiblingStores.Sibling member : group) {
      caches
          .dataStore(member.name())
          .map(StoreIsolation::new)
          .filter(StoreIsolation::isLacking)
          .ifPresent(found -> lacking.put(member.name(), found));
    }
    if (lacking.isEmpty()) {
      return Optional.empty();
    }

    Set<String> withCertificates = new HashSet<>();
    for (SiblingStores.Sibling member : group) {
      withCertificates.addAll(namespacesIn(member));
      driverIfAnswering(member).map(Driver::formerNamespaces).ifPresent(withCertificates::addAll);
    }
    for (SiblingStores.Sibling member : group) {
      StoreIsolation isolation = lacking.get(member.name());
      if (isolation == null) {
        continue;
      }
      Set<String> inside = namespacesIn(member);
      boolean wouldBeRead =
          member.name().equals(name)
              && !inside.contains(namespace)
              && !Set.of(namespace).containsAll(withCertificates);
      boolean couldRead = !inside.isEmpty() && !withCertificates.contains(namespace);
      if (wouldBeRead || couldRead) {
        return Optional.of(isolation.refusal());
      }
    }
    return Optional.empty();
  }

  /**
   * The namespaces with tenants in the store. Tenants' status is read as well as the store's
   * claims, because the store may be unreachable, and Kamaji's tenants have no claim yet.
   */
  private Set<String> namespacesIn(SiblingStores.Sibling store) {
    return Stream.concat(
            driverIfAnswering(store).stream().flatMap(driver -> driver.namespaces().stream()),
            caches
                .tenants
                .values()
                .filter(tenant -> StoreCapacity.isProvisionedIn(tenant, store.name()))
                .map(tenant -> tenant.getMetadata().getNamespace()))
        .collect(Collectors.toSet());
  }

  private static Optional<Driver> driverIfAnswering(SiblingStores.Sibling store) {
    return store.answers() ? Optional.of(store.connection().driver()) : Optional.empty();
  }

  /** A tenant that began on MySQL has its UID without the dashes. */
  private static boolean isNamedAfter(String user, String uid) {
    return user.equals(uid) || user.equals(uid.replace("-", ""));
  }
}
