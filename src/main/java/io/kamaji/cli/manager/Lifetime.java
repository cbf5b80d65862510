package io.kamaji.cli.manager;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.config.Build;
import io.kamaji.kube.ApiErrors;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;

/**
 * Starts the manager, the provider or a waker, reports a failed start in one line, and runs the
 * shutdown hooks.
 */
@Singleton
final class Lifetime {
  private static final Logger LOG = Logger.getLogger(Lifetime.class);

  private final List<Runnable> shutdownHooks = new CopyOnWriteArrayList<>();
  private final KubernetesClient client;
  private volatile BooleanSupplier ready = () -> false;

  Lifetime(KubernetesClient client) {
    this.client = client;
  }

  /** Blocks until the process is told to stop, and returns the exit code. */
  int run(String namespace, Runnable start) {
    try {
      start.run();
    } catch (RuntimeException e) {
      LOG.errorf("cannot start against %s: %s", client.getMasterUrl(), explain(e));
      LOG.debug("the start failed with", e);
      return 1;
    }
    LOG.infof(
        "%s %s is running in namespace %s", Build.PROJECT, Build.CURRENT.version(), namespace);

    Quarkus.waitForExit();
    return 0;
  }

  void readyWhen(BooleanSupplier condition) {
    ready = condition;
  }

  boolean isReady() {
    return ready.getAsBoolean();
  }

  void atEnd(Runnable hook) {
    shutdownHooks.add(hook);
  }

  void stop(@Observes ShutdownEvent event) {
    shutdownHooks.forEach(Runnable::run);
  }

  private static String explain(RuntimeException error) {
    Throwable root = error;
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof KubernetesClientException refusal && refusal.getStatus() != null) {
        return ApiErrors.describe(refusal);
      }
      root = cause;
    }
    return error instanceof KubernetesClientException
        ? root + " (is KUBECONFIG right?)"
        : String.valueOf(error.getMessage());
  }
}
