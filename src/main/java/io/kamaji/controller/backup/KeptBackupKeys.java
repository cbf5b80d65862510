package io.kamaji.controller.backup;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.backup.ArchiveKey;
import io.kamaji.config.Settings;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.BackupKeyCopy;
import io.kamaji.model.backup.FormerNamespaces;
import io.kamaji.runtime.PeriodicTask;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a copy of each backup key in the operator's namespace, since an archive is needed most when
 * the namespace that held its key is gone. No copy's content is ever changed or deleted.
 */
@Singleton
public final class KeptBackupKeys {
  private record Use(String namespace, KeySecret reference) {
    Use(HasMetadata user, KeySecret reference) {
      this(user.getMetadata().getNamespace(), reference);
    }
  }

  private final KubernetesClient client;
  private final Caches caches;
  private final String operatorNamespace;
  private final PeriodicTask copier =
      new PeriodicTask("backup keys", Duration.ofMinutes(10), this::keepThoseInUse);

  /** Only the copier's thread uses it. */
  private final Set<Use> kept = new HashSet<>();

  KeptBackupKeys(KubernetesClient client, Caches caches, Settings settings) {
    this.client = client;
    this.caches = caches;
    this.operatorNamespace = settings.namespace();
  }

  /** Takes a change of a schedule or a backup, either of which may name a key with no copy yet. */
  void onChangeOfUser(Cache.Change<? extends HasMetadata> change) {
    // A deletion counts too, since the same names may come back in another Namespace.
    if (change.alters(user -> user.getMetadata().getGeneration())) {
      copier.nudge();
    }
  }

  /**
   * Call before writing an archive, so that none exists without a copy of its key. A Namespace that
   * shows the key of an earlier one of its name takes over that copy, since it has the key already.
   */
  void keep(String namespace, KeySecret reference, ArchiveKey key) {
    BackupKeyCopy copy = new BackupKeyCopy(namespace, key.id());
    Namespace owner = present(namespace);
    String uid = owner.getMetadata().getUid();
    Optional<Secret> stored = read(copy);
    try {
      if (stored.isEmpty()) {
        client.resource(copy.secret(operatorNamespace, uid, reference, key.text())).create();
      } else if (!BackupKeyCopy.serves(stored.get(), owner)) {
        stored.get().getMetadata().getLabels().put(BackupKeyCopy.OWNER, uid);
        client.resource(stored.get()).update();
      }
    } catch (KubernetesClientException e) {
      if (!ApiErrors.isConflict(e)) {
        throw e;
      }
    }
  }

  /** Gives whether the Secret is there and holds a key. */
  boolean keepIfPresent(String namespace, KeySecret reference) {
    Optional<ArchiveKey> key =
        Optional.ofNullable(
                client.secrets().inNamespace(namespace).withName(reference.name()).get())
            .flatMap(secret -> ArchiveKey.of(SecretData.of(secret).text(reference.key())));
    key.ifPresent(found -> keep(namespace, reference, found));
    return key.isPresent();
  }

  /** The key with this id, only if it is kept for this very Namespace. */
  public Optional<ArchiveKey> find(String namespace, String id) {
    return read(new BackupKeyCopy(namespace, id))
        .filter(copy -> BackupKeyCopy.serves(copy, present(namespace)))
        .flatMap(copy -> ArchiveKey.of(SecretData.of(copy).text(BackupKeyCopy.ENTRY)));
  }

  public FormerNamespaces predecessorOf(String namespace) {
    Namespace present = present(namespace);
    return new FormerNamespaces(
        client
            .secrets()
            .inNamespace(operatorNamespace)
            .withLabels(BackupKeyCopy.labelsFor(namespace))
            .list()
            .getItems()
            .stream()
            .filter(copy -> !BackupKeyCopy.serves(copy, present))
            .map(BackupKeyCopy::idOf)
            .collect(Collectors.toSet()),
        Instant.parse(present.getMetadata().getCreationTimestamp()));
  }

  /**
   * Covers a schedule that has yet to run, and backups that were completed before keys were kept.
   */
  private void keepThoseInUse() {

    Set<Use> uses =
        Stream.concat(
                caches
                    .schedules
                    .values()
                    .filter(schedule -> schedule.getSpec() != null)
                    .map(schedule -> new Use(schedule, schedule.getSpec().keySecret())),
                caches
                    .backups
                    .values()
                    .filter(backup -> backup.getSpec() != null)
                    .filter(backup -> backup.phase() == BackupStatus.Phase.Completed)
                    .map(backup -> new Use(backup, backup.getSpec().keySecret())))
            .collect(Collectors.toSet());
    kept.retainAll(uses);
    uses.removeAll(kept);
    for (Use use : uses) {
      if (keepIfPresent(use.namespace(), use.reference())) {
        kept.add(use);
      }
    }
  }

  private Namespace present(String name) {
    return Optional.ofNullable(client.namespaces().withName(name).get())
        .orElseThrow(() -> BackupLookups.waiting("Namespace " + name + " has gone."));
  }

  private Optional<Secret> read(BackupKeyCopy key) {
    return Optional.ofNullable(
        client.secrets().inNamespace(operatorNamespace).withName(key.name()).get());
  }
}
