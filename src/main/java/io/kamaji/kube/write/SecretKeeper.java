package io.kamaji.kube.write;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.Labels;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretCreator;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Stores keys so that none is ever lost: a new Secret is created, never applied, and an existing
 * one is changed only at the version that was read. Callers use what the API server holds.
 */
@Singleton
public final class SecretKeeper {
  private static final int ATTEMPTS = 3;

  private final KubernetesClient client;
  private final Cache<Secret> cache;
  private final Cache<TenantControlPlane> tenants;
  private final Clock clock;

  SecretKeeper(KubernetesClient client, Caches caches, Clock clock) {
    this.client = client;
    this.cache = caches.secrets;
    this.tenants = caches.tenants;
    this.clock = clock;
  }

  /** The stored content, empty if there is no such Secret. */
  public SecretData read(ObjectMeta wanted) {
    Optional<Secret> stored = find(wanted.getNamespace(), wanted.getName());
    stored.ifPresent(secret -> Ownership.requireAvailable(secret, wanted));
    return stored.map(SecretData::of).orElse(SecretData.EMPTY);
  }

  public Optional<Secret> find(String namespace, String name) {
    // A user's own Secret has no label yet, so a cache miss proves nothing.
    return cache.find(namespace, name).or(() -> readLive(namespace, name));
  }

  public SecretData ensure(ObjectMeta wanted, SecretContent content) {
    return ensure(wanted, "Opaque", content);
  }

  /** The type is that of a new Secret; an existing one cannot change its own. */
  public SecretData ensure(ObjectMeta wanted, String type, SecretContent content) {
    Optional<Secret> stored = cache.find(wanted.getNamespace(), wanted.getName());
    if (stored.isEmpty() && wanted.getLabels().containsKey(Labels.CERTIFICATE_LIFECYCLE)) {
      // Create a leaf without reading first: it rarely exists, it is cheap to issue, and a create
      // overwrites nothing.
      try {
        return SecretData.of(create(wanted, type, content));
      } catch (KubernetesClientException e) {
        // Look after any failure, since a full quota is reported before a name conflict.
        stored = readLive(wanted.getNamespace(), wanted.getName());
        if (stored.isEmpty()) {
          throw e;
        }
      }
    }
    stored = stored.or(() -> readLive(wanted.getNamespace(), wanted.getName()));
    for (int attempt = 1; ; attempt++) {
      try {
        return SecretData.of(
            stored.isPresent()
                ? update(stored.get(), wanted, content)
                : create(wanted, type, content));
      } catch (KubernetesClientException e) {
        boolean raced = ApiErrors.isConflict(e) || (stored.isPresent() && ApiErrors.isGone(e));
        if (!raced || attempt == ATTEMPTS) {
          throw e;
        }
        stored = readLive(wanted.getNamespace(), wanted.getName());
      }
    }
  }

  /**
   * Deletes a Secret that the operator created. Those are labelled, so a cache miss proves that it
   * is gone.
   */
  public void remove(String namespace, String name) {
    cache.find(namespace, name).ifPresent(secret -> client.resource(secret).delete());
  }

  /** Removes the owner reference that Kamaji or an earlier release put on a user's own Secret. */
  public void disownIfUsers(HasMetadata owner, String name) {
    String namespace = owner.getMetadata().getNamespace();
    Secret cached = cache.find(namespace, name).orElse(null);
    if (cached == null
        || !cached.hasOwnerReferenceFor(owner)
        || SecretCreator.recordedOn(cached).isPresent()) {
      return;
    }
    Secret live = readLive(namespace, name).orElse(null);
    if (live != null && SecretCreator.of(live, Labels.PROJECT) == SecretCreator.user) {
      live.removeOwnerReference(owner);
      live.getMetadata()
          .getAnnotations()
          .put(DeletionAnnotations.MADE_BY, SecretCreator.user.name());
      cache.remember(client.resource(live).update());
    }
  }

  public void removeFinalizer(Secret secret, String finalizer) {
    if (secret.hasFinalizer(finalizer)) {
      client
          .resource(
              secret.edit().editMetadata().removeFromFinalizers(finalizer).endMetadata().build())
          .update();
    }
  }

  /**
   * Lets a deleted Secret go, by removing the operator's finalizers, and creates it again with the
   * same content. Does nothing if its owner or namespace is being deleted, if another finalizer
   * would keep the name taken, or if a policy or quota would refuse the new one.
   */
  public void replaceDeleted(Secret deleted, ObjectMeta wanted) {
    if (!deleted.getFinalizers().equals(wanted.getFinalizers())
        || Ownership.controllerOf(wanted)
            .filter(owner -> isStillAlive(wanted.getNamespace(), owner))
            .isEmpty()) {
      return;
    }
    Namespace namespace = client.namespaces().withName(wanted.getNamespace()).get();
    if (namespace == null || namespace.isMarkedForDeletion()) {
      return;
    }
    ObjectMeta before = deleted.getMetadata();
    ObjectMeta metadata =
        wanted
            .edit()
            .withLabels(before.getLabels())
            .withAnnotations(before.getAnnotations())
            .withOwnerReferences(before.getOwnerReferences())
            .build();
    Secret copy = deleted.edit().withMetadata(metadata).build();
    if (wouldBeAdmitted(copy)) {
      client
          .resource(deleted.edit().editMetadata().withFinalizers().endMetadata().build())
          .update();
      cache.remember(client.resource(copy).create());
    }
  }

  /** A name conflict counts as admitted, since the API server checks policies and quotas first. */
  private boolean wouldBeAdmitted(Secret secret) {
    try {
      client.resource(secret).dryRun().create();
      return true;
    } catch (KubernetesClientException e) {
      return ApiErrors.isConflict(e);
    }
  }

  private Secret create(ObjectMeta wanted, String type, SecretContent content) {
    SecretData data = content.next(SecretData.EMPTY, false);
    ObjectMetaBuilder metadata =
        wanted.edit().addToAnnotations(Annotations.CHECKSUM, data.checksum());
    if (Ownership.controllerOf(wanted).isPresent()) {
      metadata.addToAnnotations(DeletionAnnotations.MADE_BY, SecretCreator.operator.name());
    }
    Secret secret =
        new SecretBuilder()
            .withMetadata(metadata.build())
            .withType(type)
            .withData(data.encoded())
            .build();
    return cache.remember(client.resource(secret).create());
  }

  private Secret update(Secret stored, ObjectMeta wanted, SecretContent content) {
    Ownership.requireAvailable(stored, wanted);
    boolean rotate = Annotations.asksForRotation(stored);
    SecretData data = content.next(SecretData.of(stored), rotate);
    ObjectMetaBuilder metadata = stored.getMetadata().edit().addToLabels(wanted.getLabels());
    // Keep the checksum of an unchanged kubeconfig. Kamaji computes it differently, and after a
    // rollback would reissue one that had ours.
    boolean keepsChecksum =
        "kubeconfig".equals(wanted.getLabels().get(Labels.CERTIFICATE_LIFECYCLE))
            && Annotations.on(stored, Annotations.CHECKSUM).isPresent();
    if (!keepsChecksum || !data.equals(SecretData.of(stored))) {
      metadata.addToAnnotations(Annotations.CHECKSUM, data.checksum());
    }
    if (rotate) {
      metadata.addToAnnotations(
          Annotations.ROTATE, clock.instant().truncatedTo(ChronoUnit.SECONDS).toString());
    }
    Ownership.controllerOf(wanted).ifPresent(owner -> settleOwner(stored, wanted, owner, metadata));
    if (!stored.isMarkedForDeletion()) {
      wanted.getFinalizers().stream()
          .filter(finalizer -> !stored.hasFinalizer(finalizer))
          .forEach(metadata::addToFinalizers);
    }
    ObjectMeta next = metadata.build();
    return data.equals(SecretData.of(stored)) && hasSameMetadata(next, stored.getMetadata())
        ? stored
        : cache.remember(
            client
                .resource(stored.edit().withMetadata(next).withData(data.encoded()).build())
                .update());
  }

  /**
   * Makes the tenant the owner of Secrets that were generated for it, and never of those that a
   * user supplied.
   */
  private void settleOwner(
      Secret stored, ObjectMeta wanted, OwnerReference owner, ObjectMetaBuilder metadata) {
    boolean owned = stored.hasOwnerReferenceFor(owner.getUid());
    // A Secret that another controller made, such as a sealed one, stays that controller's.
    if (!owned && Ownership.controllerOf(stored.getMetadata()).isPresent()) {
      return;
    }
    Optional<SecretCreator> maker = makerOf(stored, wanted);
    maker.ifPresent(found -> metadata.addToAnnotations(DeletionAnnotations.MADE_BY, found.name()));
    if (maker.equals(Optional.of(SecretCreator.user))) {
      metadata.removeMatchingFromOwnerReferences(other -> other.getUid().equals(owner.getUid()));
      if (tenants
          .find(wanted.getNamespace(), owner.getName())
          .flatMap(ClusterApi::controlPlaneOf)
          .isPresent()) {
        metadata.addToLabels(ClusterApi.MOVE, "");
      }
    } else if (!owned && isStillAlive(wanted.getNamespace(), owner)) {
      metadata.addToOwnerReferences(owner);
    }
  }

  /**
   * Who created the Secret. Empty for a leaf without that annotation, since finding out is not
   * worth a read and a write.
   */
  private Optional<SecretCreator> makerOf(Secret stored, ObjectMeta wanted) {
    if (SecretCreator.recordedOn(stored).isPresent()
        || !stored.getMetadata().getLabels().containsKey(Labels.PROJECT)) {
      return Optional.of(SecretCreator.of(stored, Labels.PROJECT));
    }
    return wanted.getLabels().containsKey(Labels.CERTIFICATE_LIFECYCLE)
        ? Optional.empty()
        : readLive(wanted.getNamespace(), wanted.getName())
            .map(live -> SecretCreator.of(live, Labels.PROJECT));
  }

  /**
   * Reads the owner live. An orphaning deletion removes the owner reference, which must not be put
   * back, since its absence is how that deletion is recognised.
   */
  private boolean isStillAlive(String namespace, OwnerReference owner) {
    TenantControlPlane live =
        client
            .resources(TenantControlPlane.class)
            .inNamespace(namespace)
            .withName(owner.getName())
            .get();
    return live != null
        && live.getMetadata().getUid().equals(owner.getUid())
        && !live.isMarkedForDeletion();
  }

  /**
   * Comparing sizes is enough: an owner is added or removed but never replaced, and finalizers are
   * only added.
   */
  private static boolean hasSameMetadata(ObjectMeta next, ObjectMeta stored) {
    return next.getLabels().equals(stored.getLabels())
        && next.getAnnotations().equals(stored.getAnnotations())
        && next.getOwnerReferences().size() == stored.getOwnerReferences().size()
        && next.getFinalizers().size() == stored.getFinalizers().size();
  }

  /** Bypasses the cache, and so includes the managedFields. */
  public Optional<Secret> readLive(String namespace, String name) {
    return Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get());
  }
}
