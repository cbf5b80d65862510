package io.kamaji.model.preflight;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.Addons;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.limit.OneLine;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Tenant;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values for which an API server would refuse one of the tenant's objects. */
final class ObjectFaults {
  private static final String ROOT = "spec.controlPlane.";
  private static final String PODS = ROOT + "deployment.";
  private static final String TUNNEL = "spec.addons.konnectivity.";
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?");
  private static final String NAME_RULE =
      "up to 63 letters, digits, '-', '_' or '.', with a letter or digit at each end";

  private final List<String> faults = new ArrayList<>();

  private ObjectFaults() {}

  static Stream<String> of(Tenant tenant) {
    ObjectFaults found = new ObjectFaults();
    ControlPlane plane = tenant.spec().controlPlane();
    found.checkPods(tenant.deployment());
    found.checkMetadata(ROOT + "service.additionalMetadata", plane.service().additionalMetadata());
    found.checkPorts(tenant);
    if (plane.ingress() != null) {
      found.checkMetadata(
          ROOT + "ingress.additionalMetadata", plane.ingress().additionalMetadata());
    }
    if (plane.gateway() != null) {
      found.checkMetadata(
          ROOT + "gateway.additionalMetadata", plane.gateway().additionalMetadata());
    }
    tenant.konnectivity().ifPresent(found::checkTunnel);
    return found.faults.stream();
  }

  private void checkPods(DeploymentSettings pods) {
    checkMetadata(PODS + "additionalMetadata", pods.additionalMetadata());
    checkMetadata(PODS + "podAdditionalMetadata", pods.podAdditionalMetadata());
    checkLabels(PODS + "nodeSelector", pods.nodeSelector());
    for (Component component : Component.values()) {
      component
          .in(pods.resources())
          .ifPresent(given -> checkResources(PODS + "resources." + component.field(), given));
    }
    Optional.ofNullable(pods.resources())
        .map(DeploymentSettings.Resources::kine)
        .ifPresent(given -> checkResources(PODS + "resources.kine", given));
  }

  private void checkTunnel(Addons.Konnectivity tunnel) {
    Optional.ofNullable(tunnel.server().resources())
        .ifPresent(given -> checkResources(TUNNEL + "server.resources", given));
    Integer agents = tunnel.agent().replicas();
    if (agents != null && agents < 0) {
      faults.add(TUNNEL + "agent.replicas: must not be negative");
    }
  }

  private void checkPorts(Tenant tenant) {
    String path = ROOT + "service.additionalPorts: ";
    Set<String> names = new HashSet<>();
    Set<String> numbers = new HashSet<>();
    for (var port : ControlPlaneService.of(tenant).getSpec().getPorts()) {
      if (!Text.isDnsName(port.getName()) || port.getName().contains(".")) {
        faults.add(path + quoted(port.getName()) + " must be lower-case letters, digits or '-'");
      } else if (!names.add(port.getName())) {
        faults.add(path + "the Service has another port named " + port.getName());
      }
      if (port.getPort() < 1 || port.getPort() > 65535) {
        faults.add(path + port.getPort() + " is not from 1 to 65535");
      } else if (!numbers.add(port.getPort() + "/" + port.getProtocol())) {
        faults.add(path + "the Service has port " + port.getPort() + " already");
      }
    }
  }

  private void checkMetadata(String path, @Nullable AdditionalMetadata metadata) {
    if (metadata != null) {
      checkLabels(path + ".labels", metadata.labels());
      for (String key : new TreeSet<>(metadata.annotations().keySet())) {
        checkKey(path + ".annotations", key.toLowerCase(Locale.ROOT));
      }
    }
  }

  private void checkLabels(String path, Map<String, String> labels) {
    for (Map.Entry<String, String> label : new TreeMap<>(labels).entrySet()) {
      checkKey(path, label.getKey());
      if (!label.getValue().isEmpty() && !NAME.matcher(label.getValue()).matches()) {
        faults.add(path + ": the value " + quoted(label.getValue()) + " must be " + NAME_RULE);
      }
    }
  }

  private void checkKey(String path, String key) {
    int slash = key.indexOf('/');
    if ((slash >= 0 && !Text.isDnsName(key.substring(0, slash)))
        || !NAME.matcher(key.substring(slash + 1)).matches()) {
      faults.add(
          "%s: the key %s must be %s, optionally after a DNS name and '/'"
              .formatted(path, quoted(key), NAME_RULE));
    }
  }

  private void checkResources(String path, ResourceRequirements resources) {
    checkSigns(path + ".limits.", resources.getLimits());
    checkSigns(path + ".requests.", resources.getRequests());
    for (String name : new TreeSet<>(resources.getRequests().keySet())) {
      BigDecimal limit = amount(resources.getLimits().get(name));
      BigDecimal request = amount(resources.getRequests().get(name));
      if (limit != null && request != null && limit.signum() >= 0 && request.compareTo(limit) > 0) {
        faults.add(path + ".requests." + OneLine.of(name, 80) + ": exceeds its limit");
      }
    }
  }

  private void checkSigns(String path, Map<String, Quantity> amounts) {
    for (String name : new TreeSet<>(amounts.keySet())) {
      BigDecimal amount = amount(amounts.get(name));
      if (amount != null && amount.signum() < 0) {
        faults.add(path + OneLine.of(name, 80) + ": must not be negative");
      }
    }
  }

  /** Null for a quantity that fabric8 cannot parse, which is left for the API server to judge. */
  private static @Nullable BigDecimal amount(@Nullable Quantity quantity) {
    try {
      return quantity == null ? null : quantity.getNumericalAmount();
    } catch (ArithmeticException | IllegalArgumentException e) {
      return null;
    }
  }

  private static String quoted(String text) {
    return "\"" + OneLine.of(text, 80) + "\"";
  }
}
