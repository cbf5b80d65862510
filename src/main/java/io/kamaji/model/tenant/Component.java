package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.api.tenant.DeploymentSettings;
import io.kamaji.api.tenant.DeploymentSettings.PerComponent;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The three programs of a control plane, in the order of their containers. */
public enum Component {
  API_SERVER("kube-apiserver", "apiServer"),
  SCHEDULER("kube-scheduler", "scheduler"),
  CONTROLLER_MANAGER("kube-controller-manager", "controllerManager");

  public static final int SCHEDULER_PORT = 10259;
  public static final int CONTROLLER_MANAGER_PORT = 10257;

  private final String container;
  private final String field;

  Component(String container, String field) {
    this.container = container;
    this.field = field;
  }

  public String container() {
    return container;
  }

  /** The component's key in per-component settings of the spec, such as {@code extraArgs}. */
  public String field() {
    return field;
  }

  /** The port on which the component serves and is probed. */
  public int port(Tenant tenant) {
    return switch (this) {
      case API_SERVER -> tenant.port();
      case SCHEDULER -> SCHEDULER_PORT;
      case CONTROLLER_MANAGER -> CONTROLLER_MANAGER_PORT;
    };
  }

  public List<String> extraArgs(DeploymentSettings settings) {
    return in(settings.extraArgs()).orElse(List.of());
  }

  public boolean hasExtraArg(DeploymentSettings settings, String flag) {
    return extraArgs(settings).stream().map(Flags::nameOf).anyMatch(flag::equals);
  }

  public List<String> argsIn(Deployment deployment) {
    return deployment.getSpec().getTemplate().getSpec().getContainers().stream()
        .filter(found -> found.getName().equals(container))
        .flatMap(found -> found.getArgs().stream())
        .toList();
  }

  public <T> Optional<T> in(@Nullable PerComponent<T> settings) {
    if (settings == null) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (this) {
          case API_SERVER -> settings.apiServer();
          case SCHEDULER -> settings.scheduler();
          case CONTROLLER_MANAGER -> settings.controllerManager();
        });
  }
}
