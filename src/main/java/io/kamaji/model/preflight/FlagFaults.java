package io.kamaji.model.preflight;

import io.kamaji.limit.OneLine;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Arguments with which a component exits at once, or never passes its probes. */
final class FlagFaults {
  private FlagFaults() {}

  static Stream<String> of(Tenant tenant) {
    return Stream.of(Component.values())
        .map(component -> UserFlags.of(tenant, component))
        .flatMap(
            flags ->
                Stream.of(malformed(flags), dropped(tenant, flags), unprobed(tenant, flags))
                    .flatMap(Function.identity())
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
    Stream<String> names =
        flags.args().stream()
            .map(Flags::nameOf)
            .flatMap(
                flag ->
                    Removals.ofFlag(flags.component(), flag)
                        .filter(since -> since <= minor)
                        .stream()
                        .map(since -> Removals.describe(flag, since)));
    Stream<String> gates =
        flags
            .gates()
            .flatMap(
                gate ->
                    Removals.ofGate(gate).filter(since -> since <= minor).stream()
                        .map(since -> Removals.describe("the feature gate " + gate, since)));
    return Stream.concat(names, gates);
  }

  private static Stream<String> unprobed(Tenant tenant, UserFlags flags) {
    List<String> faults = new ArrayList<>();
    if (flags.component() == Component.API_SERVER && flags.isOff("--anonymous-auth")) {
      faults.add(
          "--anonymous-auth=false fails the pod's probes and the discovery of kubeadm join; limit"
              + " anonymous requests with --authentication-config instead");
    }
    // A container of the user's may be a proxy that answers in the component's place.
    if (Stream.concat(
            tenant.deployment().additionalContainers().stream(),
            tenant.deployment().additionalInitContainers().stream())
        .findAny()
        .isPresent()) {
      return faults.stream();
    }
    if (flags
        .value("--bind-address")
        .flatMap(Addresses::ip)
        .filter(address -> address.isLoopback())
        .isPresent()) {
      faults.add("--bind-address is a loopback address, which the pod's probes cannot reach");
    }
    int probed =
        switch (flags.component()) {
          case API_SERVER -> tenant.port();
          case SCHEDULER -> Component.SCHEDULER_PORT;
          case CONTROLLER_MANAGER -> Component.CONTROLLER_MANAGER_PORT;
        };
    if (flags.value("--secure-port").filter(port -> !port.equals("" + probed)).isPresent()) {
      faults.add("--secure-port must be " + probed + ", where the pod's probes go");
    }
    return faults.stream();
  }
}
