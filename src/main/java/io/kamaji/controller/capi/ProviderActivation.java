package io.kamaji.controller.capi;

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
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final PeriodicTask chore =
      new PeriodicTask("the Cluster API provider", Duration.ofSeconds(10), this::decide);
  private final ForeignKind controlPlanes;
  private final Controllers controllers;
  private final ControlPlaneReconciler reconciler;
  private final ProviderLease lease;
  private final SeparateProvider separate;
  private final UpstreamProvider kamajis;
  private final ProviderCrds crds;
  private final ProviderSettings provider;
  private final boolean installCrds;
  private final Clock clock;

  /** The UIDs of those that have been told of the wait: the other provider may erase it. */
  private final Set<String> told = new HashSet<>();

  private Optional<Boolean> crdsCurrent = Optional.empty();
  private boolean acting;
  private String lastWords = "";
  private volatile boolean stopped;

  ProviderActivation(
      ClusterApiKinds clusterApi,
      Controllers controllers,
      ControlPlaneReconciler reconciler,
      ProviderLease lease,
      SeparateProvider separate,
      UpstreamProvider kamajis,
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
    this.kamajis = kamajis;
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

  /** Comes before readiness, so that a manifest can be applied as soon as the install has ended. */
  public void createCrds() {
    try {
      if (installCrds && !crds.areServed()) {
        crds.createMissing();
      }
    } catch (KubernetesClientException e) {
      // Tenants need none of this, and the loop reports it.
      LOG.debug("cannot create the provider's CRDs", e);
    }
  }

  /** Returns at once. */
  public void start() {
    controlPlanes.onDefinitionChange(chore::nudge);
    controlPlanes.cache.onChange(
        change -> {
          if (change.before().isEmpty()) {
            chore.nudge();
          }
        });
    chore.runWithin(Controllers.AFTER_READINESS);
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
    if (!provider.alone() && separate.isInstalled(chore::nudge)) {
      crdsCurrent = Optional.empty();
      withdraw("leaving the KamajiControlPlanes to the provider that is installed apart");
      tellTheNeglected();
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
    // Those who do not use Cluster API pay for no lease.
    if (!outdated && controlPlanes.cache.size() == 0 && !lease.isSought()) {
      return;
    }
    Optional<String> objection = kamajis.objection(chore::nudge);
    if (objection.isPresent()) {
      withdraw(objection.get());
      sayWaiting(objection.get());
      return;
    }
    lease.seek(chore::nudge);
    if (!lease.isHeld()) {
      rest();
      lease.foreignHolder().ifPresent(this::sayWaiting);
      return;
    }
    if (outdated) {
      crds.update();
      crdsCurrent = Optional.of(true);
    }
    if (ours && !acting) {
      acting = true;
      told.clear();
      say("this process now reconciles the KamajiControlPlanes");
      reconciler.activateWhile(lease::isHeld);
    }
  }

  private void sayWaiting(String message) {
    say(message);
    controlPlanes
        .cache
        .values()
        .filter(
            found ->
                provider.covers(found.getMetadata().getNamespace())
                    && !told.contains(found.getMetadata().getUid()))
        .forEach(
            found -> {
              reconciler.sayWaiting(found, message);
              told.add(found.getMetadata().getUid());
            });
  }

  /** That provider may be down, or limited to another namespace. */
  private void tellTheNeglected() {
    controlPlanes.open();
    Instant limit = clock.instant().minus(PATIENCE);
    controlPlanes
        .cache
        .values()
        .filter(
            found ->
                found.get("status") == null
                    && Instant.parse(found.getMetadata().getCreationTimestamp()).isBefore(limit))
        .forEach(
            found ->
                reconciler.sayWaiting(
                    found,
                    "The provider of ValidatingWebhookConfiguration "
                        + ProviderSettings.OWN_WEBHOOKS
                        + " has not taken this control plane up. Check that it runs and that its"
                        + " --namespace covers this one, or uninstall it."));
  }

  private void withdraw(String cause) {
    rest();
    lease.resign();
    say(cause);
  }

  private void rest() {
    if (acting) {
      acting = false;
      reconciler.standDown();
      say("this process no longer reconciles the KamajiControlPlanes");
    }
  }

  private void say(String words) {
    if (!words.equals(lastWords)) {
      LOG.info(words);
    }
    lastWords = words;
  }
}
