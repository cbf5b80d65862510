package io.kamaji.runtime;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import io.kamaji.kube.cache.Cache;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Asks for passes over the resources of one kind. Naming one that does not exist does nothing. */
public class Wakeups<T extends HasMetadata> {
  final SimpleInboundEventSource<T> source = new SimpleInboundEventSource<>("wakeups");
  final Cache<T> cache;

  public Wakeups(Cache<T> cache) {
    this.cache = cache;
  }

  public final void wake(ResourceID id) {
    source.propagateEvent(id);
  }

  public final void wake(@Nullable String namespace, String name) {
    wake(new ResourceID(name, namespace));
  }

  public final void wakeAll() {
    wakeWhere(resource -> true);
  }

  public final void wakeWhere(Predicate<T> affected) {
    cache.values().filter(affected).map(ResourceID::fromResource).forEach(this::wake);
  }

  public final void wakeIn(String namespace, Predicate<T> affected) {
    cache
        .withNamePrefix(namespace, "")
        .filter(affected)
        .map(ResourceID::fromResource)
        .forEach(this::wake);
  }
}
