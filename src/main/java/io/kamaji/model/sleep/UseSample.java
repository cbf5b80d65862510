package io.kamaji.model.sleep;

import io.kamaji.value.MetricSeries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * One reading of the counters of all of a tenant's API servers.
 *
 * @param requests the requests that count as use, plus a constant that means nothing
 * @param sessions the exec, attach, port-forward and log streams that are open
 * @param processes the start time of each API server, whose counters began at zero then
 */
public record UseSample(long requests, long sessions, boolean hasNodes, List<Double> processes) {
  /** The FlowSchema for calls that are made whether or not anybody uses the tenant. */
  public static final String BACKGROUND_SCHEMA = "kamaji-background";

  private static final String DISPATCHED = "apiserver_flowcontrol_dispatched_requests_total";
  private static final String CALLS_MADE = "rest_client_requests_total";
  private static final String OPEN = "apiserver_longrunning_requests";
  private static final String STARTED = "process_start_time_seconds";

  /** The metrics that {@link #of} reads. */
  public static final List<String> METRICS = List.of(DISPATCHED, CALLS_MADE, OPEN, STARTED);

  /** Kubernetes' own FlowSchemas for probes, kubelets and the control plane. */
  private static final Set<String> ROUTINE_SCHEMAS =
      Set.of(
          BACKGROUND_SCHEMA,
          "probes",
          "system-leader-election",
          "workload-leader-election",
          "endpoint-controller",
          "system-node-high",
          "system-nodes",
          "kube-controller-manager",
          "kube-scheduler");

  /** With Nodes, these are the tenant's own pods. Without, they can only be outside clients. */
  private static final Set<String> SERVICE_ACCOUNT_SCHEMAS =
      Set.of("service-accounts", "kube-system-service-accounts");

  private static final Set<String> SESSIONS =
      Set.of("exec", "attach", "portforward", "log", "proxy");
  private static final Set<String> LOOPBACK = Set.of("[::1]", "127.0.0.1", "localhost");

  /** For a tenant whose Nodes keep it awake, whatever its counters say. */
  public static final UseSample OF_NODES = new UseSample(0, 0, true, List.of());

  /**
   * Members of system:masters share the FlowSchema "exempt" with the API server's calls to itself
   * and with the operator. Both of those are counted apart, so what remains of it is people.
   *
   * @param servers the series of each API server
   * @param ownRequests how many requests the operator has made
   * @return empty if a server counts no requests, as when it runs without priority and fairness
   */
  public static Optional<UseSample> of(
      List<List<MetricSeries>> servers, long ownRequests, boolean hasNodes, int port) {
    long requests = -ownRequests;
    long sessions = 0;
    List<Double> processes = new ArrayList<>();
    for (List<MetricSeries> server : servers) {
      if (server.stream().noneMatch(series -> series.name().equals(DISPATCHED))) {
        return Optional.empty();
      }
      requests += sum(server, DISPATCHED, series -> isUse(series.label("flow_schema"), hasNodes));
      requests -= sum(server, CALLS_MADE, series -> isCallToItself(series, port));
      sessions += sum(server, OPEN, series -> SESSIONS.contains(series.label("subresource")));
      server.stream()
          .filter(series -> series.name().equals(STARTED))
          .forEach(series -> processes.add(series.value()));
    }
    return Optional.of(new UseSample(requests, sessions, hasNodes, processes));
  }

  public boolean showsNoUseSince(UseSample earlier) {
    return sessions == 0 && equals(earlier);
  }

  /**
   * Whether the difference may be a request in flight, which one counter has seen and another has
   * not yet. A second reading tells.
   */
  public boolean isCloseTo(UseSample earlier) {
    return requests != earlier.requests && Math.abs(requests - earlier.requests) <= 3;
  }

  private static boolean isUse(String schema, boolean hasNodes) {
    return !ROUTINE_SCHEMAS.contains(schema)
        && !(hasNodes && SERVICE_ACCOUNT_SCHEMAS.contains(schema));
  }

  private static boolean isCallToItself(MetricSeries series, int port) {
    return LOOPBACK.stream().anyMatch(host -> series.label("host").equals(host + ":" + port))
        && !series.label("code").equals("<error>");
  }

  private static long sum(List<MetricSeries> server, String name, Predicate<MetricSeries> counts) {
    return server.stream()
        .filter(series -> series.name().equals(name) && counts.test(series))
        .mapToLong(series -> Math.round(series.value()))
        .sum();
  }
}
