package io.kamaji.model.exposure;

import io.kamaji.model.condition.Verdict;
import io.kamaji.value.GuestPlan.ReadyPods;
import java.util.List;
import java.util.Optional;

/**
 * Which part of the way to a shared address is missing.
 *
 * @param route why a route carries nothing, if one does not
 * @param unresolved the names that the operator has looked up in vain
 */
public record SharedAddressReport(
    SharedAddress address, Optional<Verdict> route, List<String> unresolved, ReadyPods agents) {
  public Verdict verdict() {
    if (route.isPresent()) {
      return route.get();
    }
    // An agent that has found a name which the operator cannot shows that the Nodes have other DNS.
    boolean otherDns = agents.ready() > 0 && unresolved.contains(address.entry().host());
    if (!unresolved.isEmpty() && !otherDns) {
      return Verdict.no(
          "NameNotResolved",
          "The operator cannot resolve %s. Point the name, or a wildcard above it, at the Gateway or the Ingress."
              .formatted(String.join(" and ", unresolved)));
    }
    if (!agents.areAll()) {
      return Verdict.no(
          "AgentsNotReady",
          "The agent reaches the API server through %s on %d of %d Nodes. %sInside the tenant, see: kubectl -n kube-system describe pods -l k8s-app=kamaji-tunnel"
              .formatted(
                  address.entry(),
                  agents.ready(),
                  agents.nodes(),
                  address.awaitsAgents()
                      ? "Pods keep the earlier address until it does on all. "
                      : ""));
    }
    return Verdict.yes(
        "Reachable",
        "The routes, the names and the Nodes' agents for " + address.entry() + " are in place.");
  }
}
