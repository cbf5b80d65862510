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
 * Lets a tenant into an etcd only if its certificate will open nothing else, there or in a sibling
 * store. Each method blocks.
 */
@Singleton
final class EtcdEntry {
  private final Caches caches;
  private final SiblingLookup siblings;

  EtcdEntry(Caches caches, SiblingLookup siblings) {
    this.caches = caches;
    this.siblings = siblings;
  }

  /** Runs the provisioning. Whoever has a certificate of that name already gains nothing by it. */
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
    // This is why a tenant that is named after its own UID need not ask any sibling.
    if (caches
        .tenants
        .values()
        .anyMatch(other -> isNamedAfter(user, other.getMetadata().getUid()))) {
      throw new NameRefusedException("user \"" + user + "\" is the UID of another tenant");
    }
    return siblings.of(store, connection).claimingUser(claim, provisioning);
  }

  /** Why a tenant that is new to the store must wait for an etcd that keeps nobody apart. */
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
          .dataStores
          .find(null, member.name())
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

  /** Status tells of a store that is away, and of Kamaji's tenants, which have no claim yet. */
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
