package io.kamaji.model.preflight;

import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.ComponentFlags;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A component's {@code extraArgs}, without those that the operator's own flags override. */
record UserFlags(Component component, List<String> args) {
  /** The values that Go reads as false. */
  private static final Set<String> FALSE = Set.of("0", "f", "F", "false", "False", "FALSE");

  static UserFlags of(Tenant tenant, Component component) {
    List<String> ignored = ComponentFlags.ignored(tenant, component);
    return new UserFlags(
        component,
        component.extraArgs(tenant.deployment()).stream()
            .filter(arg -> !ignored.contains(Flags.nameOf(arg)))
            .toList());
  }

  String path() {
    return "spec.controlPlane.deployment.extraArgs." + component.field();
  }

  /** The flag's value. If it is repeated, the last one wins. */
  Optional<String> value(String flag) {
    return Flags.valuesOf(flag, args).stream().reduce((earlier, later) -> later);
  }

  Stream<String> entries(String flag) {
    return Flags.entriesOf(flag, args).map(String::strip);
  }

  boolean isOff(String flag) {
    return value(flag).filter(FALSE::contains).isPresent();
  }

  /** The names of the feature gates that are set, to whatever value. */
  Stream<String> gates() {
    return entries("--feature-gates")
        .map(entry -> entry.split("=", 2)[0].replaceFirst("^kube:", "").strip());
  }
}
