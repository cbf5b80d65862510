package io.kamaji.cli.plugin.sleep;

import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.TenantCommand;
import io.kamaji.cli.plugin.Waiter;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.SleepState;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine.Mixin;

/** A command that orders a tenant into a phase of sleep, and waits until it is there. */
abstract class SleepOrder extends TenantCommand {
  @Mixin Waiter waiter;

  /** The start of the annotation's value. */
  abstract String word();

  /** What to print if the operator, having seen the order, has carried it out. */
  abstract Optional<String> outcome(TenantControlPlane tenant, SleepStatus status);

  @Override
  public void run(ManagementCluster cluster) {
    TenantControlPlane tenant = cluster.tenant(name);
    if (!new SleepState(tenant).isEnabled()) {
      String kind =
          Annotations.on(tenant, Annotations.MAPPED).isPresent() ? "KamajiControlPlane's " : "";
      throw new CommandFailure(
          "tenant " + name + " may not sleep: add \"sleep: {}\" to its " + kind + "spec");
    }
    if (tenant.getSpec().controlPlane().deployment().replicas() == 0) {
      throw new CommandFailure("tenant " + name + " has no replicas: scale it up first");
    }
    if (Annotations.isPaused(tenant)) {
      throw new CommandFailure("tenant " + name + " is paused");
    }
    if (tenant.statusOrEmpty().sleep() == null) {
      throw new CommandFailure(
          "tenant " + name + " cannot take orders yet. " + Waiter.readiness(tenant));
    }
    String order = word() + " at " + Instant.now();
    cluster.annotate(tenant, Annotations.SLEEP_ORDER, order);
    waiter.await(cluster, () -> progress(cluster.tenant(name), order));
  }

  private Waiter.Progress progress(TenantControlPlane tenant, String order) {
    SleepState sleep = new SleepState(tenant);
    if (!sleep.isEnabled() || !sleep.order().equals(Optional.of(order))) {
      throw new CommandFailure("tenant " + name + " has been given another order meanwhile");
    }
    SleepStatus status = tenant.statusOrEmpty().sleep();
    if (status == null || !order.equals(status.lastOrder())) {
      return new Waiter.Progress(Waiter.WAITING, false);
    }
    return outcome(tenant, status)
        .map(done -> new Waiter.Progress("Tenant " + name + " " + done + ".", true))
        .orElseGet(
            () ->
                new Waiter.Progress(
                    Feature.Asleep.of(tenant).map(Condition::getMessage).orElse(Waiter.WAITING),
                    false));
  }
}
