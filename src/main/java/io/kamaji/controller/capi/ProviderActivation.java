package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.config.ProviderSettings;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.kube.ondemand.ForeignKind;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.runtime.Controllers;
import io.kamaji.runtime.PeriodicTask;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * Decides whether this process reconciles the KamajiControlPlanes. It leaves them to Kamaji's
 * provider and to a separate one of ours, and acts only with this release's CRDs and the provider's
 * lease.
 */
@Singleton
public final class ProviderActivation {
  /** The components of the tenants' Secrets that are copied for Cluster API. */
  public static final List<String> COPIED_COMPONENTS =
      List.of(TenantSecret.CA.component(), TenantSecret.ADMIN_KUBECONFIG.component());

  private static final Logger LOG = Logger.getLogger(ProviderActivation.class);

  /** How long a separate provider may ignore a new control plane before its status says so. */
  private static final Duration UNATTENDED_AFTER = Duration.ofSeconds(30);

  private final PeriodicTask task =
      new PeriodicTask("the Cluster API provider", Duration.ofSeconds(10), this::decide);
  private final ForeignKind controlPlanes;
  private final Controllers controllers;
  private final ControlPlaneReconciler reconciler;
  private final ProviderLease lease;
  private final SeparateProvider separate;
  private final UpstreamProvider upstream;
  private final ProviderCrds crds;
  private final ProviderSettings provider;
  private final boolean installCrds;
  private final Clock clock;

  /**
   * The UIDs of the control planes whose status says that we wait. Each is told only once, since
   * the other provider may erase the condition and the two would then fight.
   */
  private final Set<String> informed = new HashSet<>();

  private Optional<Boolean> crdsCurrent = Optional.empty();
  private boolean acting;
  private String lastLogged = "";
  private volatile boolean stopped;

  ProviderActivation(
      ClusterApiKinds clusterApi,
      Controllers controllers,
      ControlPlaneReconciler reconciler,
      ProviderLease lease,
      SeparateProvider separate,
      UpstreamProvider upstream,
      ProviderCrds crds,
      ProviderSettings provider,
      Settings settings,
      Clock clock) {
    this.clock = clock;
    this.controlPlanes = clusterApi.controlPlanes;
    this.controllers = controllers;
    this.reconciler = reconciler;
    this.lease = lease;
    this.separate = separate;
    this.upstream = upstream;
    this.crds = crds;
    this.provider = provider;
    this.installCrds = settings.installCrds();
  }

  /**
   * Must come before anything reads a control plane, since the controller's informer fills the
   * cache.
   */
  public void registerController() {
    controllers.attach(reconciler, controlPlanes.kind);
  }

  /**
   * Called before readiness, so that a manifest can be applied as soon as the install has ended.
   */
  public void createCrds() {
    try {
      if (installCrds && !crds.areServed()) {
        crds.createMissing();
      }
    } catch (KubernetesClientException e) {
      // Tenants do not need these CRDs, so the start goes on. decide() tries again and reports it.
      LOG.debug("cannot create the provider's CRDs", e);
    }
  }

  /** Returns at once. */
  public void start() {
    controlPlanes.onDefinitionChange(task::nudge);
    controlPlanes.cache.onChange(
        change -> {
          if (change.before().isEmpty()) {
            task.nudge();
          }
        });
    task.runWithin(Controllers.AFTER_READINESS);
  }

  public void stop() {
    stopped = true;
    reconciler.standDown();
    lease.resign();
  }

  private void decide() {
    if (stopped) {
      return;
    }
    if (!provider.alone() && separate.isInstalled(task::nudge)) {
      crdsCurrent = Optional.empty();
      withdraw("leaving the KamajiControlPlanes to the provider that is installed apart");
      reportUnattended();
      return;
    }
    controlPlanes.open();
    if (installCrds && (crdsCurrent.isEmpty() || controlPlanes.definition().isEmpty())) {
      crdsCurrent = Optional.of(crds.createMissing());
    }
    boolean ours = controlPlanes.definition().filter(ProviderCrds::isOurs).isPresent();
    if (!installCrds && !ours) {
      withdraw("KamajiControlPlanes are not reconciled until this release's CRDs are applied");
      return;
    }
    boolean outdated =
        installCrds
            && (!crdsCurrent.orElseThrow() || (!ours && controlPlanes.definition().isPresent()));
    // Without a control plane, no lease is sought, so that an idle operator renews none.
    if (!outdated && controlPlanes.cache.size() == 0 && !lease.isSought()) {
      return;
    }
    Optional<String> objection = upstream.objection(task::nudge);
    if (objection.isPresent()) {
      withdraw(objection.get());
      reportWaiting(objection.get());
      return;
    }
    lease.seek(task::nudge);
    if (!lease.isHeld()) {
      stopActing();
      lease.foreignHolder().ifPresent(this::reportWaiting);
      return;
    }
    if (outdated) {
      crds.update();
      crdsCurrent = Optional.of(true);
    }
    if (ours && !acting) {
      acting = true;
      informed.clear();
      logOnce("this process now reconciles the KamajiControlPlanes");
      reconciler.activateWhile(lease::isHeld);
    }
  }

  private void reportWaiting(String message) {
    logOnce(message);
    for (GenericKubernetesResource found : controlPlanes.cache.values().toList()) {
      ObjectMeta metadata = found.getMetadata();
      if (provider.covers(metadata.getNamespace()) && !informed.contains(metadata.getUid())) {
        reconciler.reportWaiting(found, message);
        informed.add(metadata.getUid());
      }
    }
  }

  /** The separate provider may be down, or limited to another namespace. */
  private void reportUnattended() {
    controlPlanes.open();
    Instant limit = clock.instant().minus(UNATTENDED_AFTER);
    for (GenericKubernetesResource found : controlPlanes.cache.values().toList()) {
      if (found.get("status") == null
          && Instant.parse(found.getMetadata().getCreationTimestamp()).isBefore(limit)) {
        reconciler.reportWaiting(
            found,
            "The provider of ValidatingWebhookConfiguration "
                + ProviderSettings.OWN_WEBHOOKS
                + " has not taken this control plane up. Check that it runs and that its"
                + " --namespace covers this one, or uninstall it.");
      }
    }
  }

  private void withdraw(String cause) {
    stopActing();
    lease.resign();
    logOnce(cause);
  }

  private void stopActing() {
    if (acting) {
      acting = false;
      reconciler.standDown();
      logOnce("this process no longer reconciles the KamajiControlPlanes");
    }
  }

  private void logOnce(String message) {
    if (!message.equals(lastLogged)) {
      LOG.info(message);
    }
    lastLogged = message;
  }
}
