package io.kamaji.kube.cache;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Users' Secrets that a resource refers to. Each is watched by name, so that no other Secret is
 * held in memory.
 */
@Singleton
public final class WatchedSecrets {
  private record Watched(Cache<Secret> cache, SharedIndexInformer<Secret> informer) {}

  public record Name(String namespace, String name) {
    public static Name in(JsonNode reference) {
      return new Name(reference.path("namespace").asText(), reference.path("name").asText());
    }
  }

  private final KubernetesClient client;
  private final Map<Name, Watched> watched = new HashMap<>();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  public WatchedSecrets(KubernetesClient client) {
    this.client = client;
  }

  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  public synchronized Optional<SecretData> read(Name name) {
    return watched
        .computeIfAbsent(name, this::watch)
        .cache()
        .find(name.namespace(), name.name())
        .map(SecretData::of);
  }

  public synchronized void keepOnly(Set<Name> names) {
    for (Name name : Set.copyOf(watched.keySet())) {
      if (!names.contains(name)) {
        requireNonNull(watched.remove(name)).informer().close();
      }
    }
  }

  private Watched watch(Name name) {
    Cache<Secret> cache = new Cache<>();
    cache.onChange(change -> listeners.forEach(Runnable::run));
    return new Watched(
        cache,
        Informers.run(
            client.secrets().inNamespace(name.namespace()).withField("metadata.name", name.name()),
            cache));
  }
}
