package io.kamaji.model.preflight;

import com.google.common.collect.Streams;
import inet.ipaddr.IPAddress;
import io.kamaji.limit.OneLine;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Arguments with which a component exits at once, or never passes its probes. */
final class FlagFaults {
  private FlagFaults() {}

  static Stream<String> of(Tenant tenant) {
    return Stream.of(Component.values())
        .map(component -> UserFlags.of(tenant, component))
        .flatMap(
            flags ->
                Streams.concat(malformed(flags), dropped(tenant, flags), unprobed(tenant, flags))
                    .map(cause -> flags.path() + ": " + cause));
  }

  private static Stream<String> malformed(UserFlags flags) {
    List<String> faults = new ArrayList<>();
    boolean mayBeValue = false;
    for (String arg : flags.args()) {
      String name = arg.split("=", 2)[0];
      boolean isFlag = name.matches("-\\S+");
      if (!isFlag && !arg.isEmpty() && (!mayBeValue || name.startsWith("--"))) {
        faults.add("\"" + OneLine.of(name, 60) + "\" is not a flag; write it as --name=value");
      }
      mayBeValue = isFlag && name.equals(arg);
    }
    return faults.stream();
  }

  private static Stream<String> dropped(Tenant tenant, UserFlags flags) {
    int minor = tenant.version().minor();
    List<String> faults = new ArrayList<>();
    for (String arg : flags.args()) {
      Removals.ofFlag(flags.component(), Flags.nameOf(arg), minor).ifPresent(faults::add);
    }
    flags.gates().forEach(gate -> Removals.ofGate(gate, minor).ifPresent(faults::add));
    return faults.stream();
  }

  private static Stream<String> unprobed(Tenant tenant, UserFlags flags) {
    List<String> faults = new ArrayList<>();
    if (flags.component() == Component.API_SERVER && flags.isOff("--anonymous-auth")) {
      faults.add(
          "--anonymous-auth=false fails the pod's probes and the discovery of kubeadm join; limit"
              + " anonymous requests with --authentication-config instead");
    }
    // A container of the user's may be a proxy that answers in the component's place.
    if (!tenant.deployment().additionalContainers().isEmpty()
        || !tenant.deployment().additionalInitContainers().isEmpty()) {
      return faults.stream();
    }
    Optional<IPAddress> bound = flags.value("--bind-address").flatMap(Addresses::ip);
    if (bound.isPresent() && bound.get().isLoopback()) {
      faults.add("--bind-address is a loopback address, which the pod's probes cannot reach");
    }
    int probed = flags.component().port(tenant);
    if (flags.value("--secure-port").filter(port -> !port.equals("" + probed)).isPresent()) {
      faults.add("--secure-port must be " + probed + ", where the pod's probes go");
    }
    return faults.stream();
  }
}
