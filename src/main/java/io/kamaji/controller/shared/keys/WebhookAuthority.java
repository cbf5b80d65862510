package io.kamaji.controller.shared.keys;

import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The CA of the webhook's certificate, which the tenants that call it must be given. */
@Singleton
public final class WebhookAuthority {
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile String bundle = "";

  public String bundle() {
    return bundle;
  }

  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  public void set(String next) {
    if (!next.equals(bundle)) {
      bundle = next;
      listeners.forEach(Runnable::run);
    }
  }
}
