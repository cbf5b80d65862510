package io.kamaji.runtime;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.ConfigurationService;
import io.kamaji.config.Settings;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.ondemand.OptionalKind;
import io.kamaji.kube.write.CrdInstaller;
import io.kamaji.metrics.ControllerMetrics;
import io.quarkiverse.operatorsdk.runtime.QuarkusConfigurationService;
import io.quarkus.runtime.Quarkus;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Starts and stops this process's controllers. */
@Singleton
public final class Controllers {
  /** How long optional controllers leave the processor to the part of the start that is awaited. */
  public static final Duration AFTER_READINESS = Duration.ofSeconds(1);

  private final List<SdkController<?>> registered = new CopyOnWriteArrayList<>();
  private final KubernetesClient client;
  private final ConfigurationService sdkDefaults;
  private final Passes passes;
  private final ControllerMetrics metrics;
  private final Leadership leadership;
  private final Settings settings;

  Controllers(
      KubernetesClient client,
      QuarkusConfigurationService sdkDefaults,
      Passes passes,
      ControllerMetrics metrics,
      Leadership leadership,
      Settings settings) {
    this.client = client;
    this.sdkDefaults = sdkDefaults;
    this.passes = passes;
    this.metrics = metrics;
    this.leadership = leadership;
    this.settings = settings;
  }

  /**
   * For a kind that every replica needs for admission, and whose CRD must exist. Returns when its
   * cache is full. Passes begin when this replica leads.
   */
  public <T extends HasMetadata> void start(KindReconciler<T> reconciler) {
    leadership.onAcquired(() -> reconciler.activateWhile(leadership::isHeld));
    // Admission cannot work from a stale cache, so a broken watch restarts the process.
    register(reconciler, Optional.of(settings.resyncPeriod()))
        .start(client.resources(reconciler.type), () -> Quarkus.asyncExit(1));
  }

  /**
   * For kinds that only the leader needs, and whose CRDs may be missing. Returns at once.
   *
   * @param subject what the log calls them while they wait, in the plural
   * @param group none of these has a pass until the caches of all are full
   */
  public void startOnLeader(String subject, List<KindReconciler<?>> group) {
    ControllerGroup controllers = new ControllerGroup(subject, leadership, this::installCrd);
    group.forEach(reconciler -> addTo(controllers, reconciler));
    leadership.onAcquired(controllers::start);
  }

  /**
   * For a kind that others read too. The controller runs whenever someone has opened the kind, and
   * the caller decides when it acts, with {@link KindReconciler#activateWhile}.
   */
  public <T extends HasMetadata> void attach(KindReconciler<T> reconciler, OptionalKind<T> kind) {
    kind.watchWith(register(reconciler, Optional.empty()), reconciler::catchUp);
  }

  /** Starts no further pass, and interrupts those that are not running on a lane. */
  public void stop() {
    registered.forEach(SdkController::shutDown);
  }

  /** Creates or upgrades a kind's CRD, unless the flags leave CRDs to someone else. */
  public void installCrd(Class<? extends HasMetadata> type) {
    if (settings.installCrds()) {
      new CrdInstaller(client).install(type);
    }
  }

  private <T extends HasMetadata> void addTo(ControllerGroup group, KindReconciler<T> reconciler) {
    OptionalKind<T> kind = new OptionalKind<>(client, reconciler.type, reconciler.wakeups.cache);
    kind.watchWith(register(reconciler, Optional.empty()), group::catchUp);
    group.add(reconciler, kind);
  }

  private <T extends HasMetadata> SdkController<T> register(
      KindReconciler<T> reconciler, Optional<Duration> resyncPeriod) {
    metrics.declare(reconciler.name);
    reconciler.watch();
    SdkController<T> controller =
        new SdkController<>(reconciler, passes, sdkDefaults, resyncPeriod);
    registered.add(controller);
    return controller;
  }
}
