package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.kamaji.api.tenant.Probes;
import io.kamaji.api.tenant.Probes.ProbeSet;
import io.kamaji.api.tenant.Probes.Timing;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Tenant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The probes of one container. */
record ComponentProbes(Tenant tenant, Component component) {
  // The kubelet checks readiness as soon as the startup probe passes, so only that one has to be
  // frequent for a pod to turn Ready as soon as it serves. The thresholds are generous because
  // restarting a control plane on a busy node only makes the node busier.
  private static final Timing STARTUP = new Timing(null, 5, 1, 1, 300);
  private static final Timing READINESS = new Timing(null, 5, 5, 1, 2);
  private static final Timing LIVENESS = new Timing(null, 15, 10, 1, 8);

  /** A user's failure threshold counts Kamaji's ten-second periods, not our shorter ones. */
  private static final Timing KAMAJI_PERIOD = new Timing(null, null, 10, null, null);

  Probe startup() {
    return probe("/readyz", STARTUP, ProbeSet::startup);
  }

  Probe readiness() {
    return probe("/readyz", READINESS, ProbeSet::readiness);
  }

  Probe liveness() {
    return probe("/livez", LIVENESS, ProbeSet::liveness);
  }

  private Probe probe(
      String apiServerPath, Timing defaults, Function<ProbeSet, @Nullable Timing> kind) {
    Probes probes = tenant.deployment().probes();
    Optional<ProbeSet> common =
        Optional.ofNullable(probes)
            .map(all -> new ProbeSet(all.liveness(), all.readiness(), all.startup()));
    List<Timing> timings =
        new ArrayList<>(
            Stream.of(component.in(probes).map(kind), common.map(kind))
                .flatMap(Optional::stream)
                .toList());
    if (first(timings, Timing::failureThreshold) != null) {
      timings.add(KAMAJI_PERIOD);
    }
    timings.add(defaults);

    return new ProbeBuilder()
        .withNewHttpGet()
        .withScheme("HTTPS")
        .withNewPort(component.port(tenant))
        .withPath(component == Component.API_SERVER ? apiServerPath : "/healthz")
        .endHttpGet()
        .withInitialDelaySeconds(first(timings, Timing::initialDelaySeconds))
        .withTimeoutSeconds(first(timings, Timing::timeoutSeconds))
        .withPeriodSeconds(first(timings, Timing::periodSeconds))
        .withSuccessThreshold(first(timings, Timing::successThreshold))
        .withFailureThreshold(first(timings, Timing::failureThreshold))
        .build();
  }

  private static @Nullable Integer first(
      List<Timing> timings, Function<Timing, @Nullable Integer> field) {
    return timings.stream().map(field).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
