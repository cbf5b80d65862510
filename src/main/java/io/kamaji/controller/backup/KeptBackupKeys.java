package io.kamaji.controller.backup;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.SecretData;
import io.kamaji.api.Settings;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.backup.ArchiveKey;
import io.kamaji.controller.Chore;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Cache;
import io.kamaji.kube.Caches;
import io.kamaji.model.backup.KeptKey;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a copy of each backup key in the operator's namespace, since an archive is needed most when
 * the namespace that held its key is gone. No copy is ever changed or deleted.
 */
@Singleton
final class KeptBackupKeys {
  private record Use(String namespace, KeySecret reference) {
    Use(HasMetadata user, KeySecret reference) {
      this(user.getMetadata().getNamespace(), reference);
    }
  }

  private final KubernetesClient client;
  private final Caches caches;
  private final String home;
  private final AtomicBoolean nudged = new AtomicBoolean();

  /** Only the chore's thread touches it. */
  private final Set<Use> kept = new HashSet<>();

  KeptBackupKeys(KubernetesClient client, Caches caches, Settings settings) {
    this.client = client;
    this.caches = caches;
    this.home = settings.namespace();
    Chore chore = new Chore("backup keys", Duration.ofMinutes(10), this::keepThoseInUse);
    Stream.<Cache<? extends HasMetadata>>of(caches.schedules, caches.backups)
        .forEach(
            cache ->
                cache.onChange(
                    change -> {
                      boolean edited =
                          !change
                              .before()
                              .map(before -> before.getMetadata().getGeneration())
                              .equals(Optional.of(change.object().getMetadata().getGeneration()));
                      if (edited && !nudged.getAndSet(true)) {
                        chore.nudge();
                      }
                    }));
  }

  /** Comes before an archive is written with the key, so that none exists without its copy. */
  void keep(String namespace, KeySecret reference, ArchiveKey key) {
    KeptKey copy = new KeptKey(namespace, key.id());
    if (read(copy).isPresent()) {
      return;
    }
    try {
      client.resource(copy.secret(home, reference, key.text())).create();
    } catch (KubernetesClientException e) {
      if (!ApiErrors.isConflict(e)) {
        throw e;
      }
    }
  }

  /** The key with this id, only if a backup or a schedule in this same namespace has named it. */
  Optional<ArchiveKey> find(String namespace, String id) {
    return read(new KeptKey(namespace, id))
        .flatMap(secret -> ArchiveKey.of(SecretData.of(secret).text(KeptKey.ENTRY)));
  }

  /**
   * Covers a schedule that has yet to run, and backups that were completed before keys were kept.
   */
  private void keepThoseInUse() {
    nudged.set(false);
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
      Optional.ofNullable(
              client.secrets().inNamespace(use.namespace()).withName(use.reference().name()).get())
          .flatMap(secret -> ArchiveKey.of(SecretData.of(secret).text(use.reference().key())))
          .ifPresent(
              key -> {
                keep(use.namespace(), use.reference(), key);
                kept.add(use);
              });
    }
  }

  private Optional<Secret> read(KeptKey key) {
    return Optional.ofNullable(client.secrets().inNamespace(home).withName(key.name()).get());
  }
}
