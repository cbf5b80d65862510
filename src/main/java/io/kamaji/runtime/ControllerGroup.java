package io.kamaji.runtime;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.ondemand.OptionalKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Controllers that depend on each other's caches, and wait together until their CRDs exist. */
final class ControllerGroup {
  private static final Logger LOG = Logger.getLogger(ControllerGroup.class);

  /** How soon a CRD that could not be installed is tried again. */
  private static final Duration INTERVAL = Duration.ofSeconds(15);

  private record Member(KindReconciler<?> reconciler, OptionalKind<?> kind) {}

  private final List<Member> members = new ArrayList<>();
  private final Set<Member> installed = new HashSet<>();

  private final PeriodicTask task;
  private final String subject;
  private final Leadership leadership;
  private final Consumer<Class<? extends HasMetadata>> installCrd;

  private boolean activated;
  private Optional<String> lastObstacle = Optional.empty();

  ControllerGroup(
      String subject, Leadership leadership, Consumer<Class<? extends HasMetadata>> installCrd) {
    this.subject = subject;
    this.leadership = leadership;
    this.installCrd = installCrd;
    this.task = new PeriodicTask(subject, INTERVAL, this::open);
  }

  void add(KindReconciler<?> reconciler, OptionalKind<?> kind) {
    members.add(new Member(reconciler, kind));
    kind.onDefinitionChange(task::nudge);
  }

  void start() {
    task.runWithin(Controllers.AFTER_READINESS);
  }

  /** Called when a kind's watch has started, since every member was waiting for it. */
  void catchUp() {
    if (mayAct()) {
      members.forEach(member -> member.reconciler().catchUp());
    }
  }

  /** One stale cache stops them all: a schedule would delete an archive that a restore needs. */
  private boolean mayAct() {
    return leadership.isHeld() && members.stream().allMatch(member -> member.kind().isOpen());
  }

  private void open() {
    Optional<String> obstacle = openKinds();
    if (obstacle.isEmpty() && !activated) {
      activated = true;
      members.forEach(member -> member.reconciler().activateWhile(this::mayAct));
    }
    if (obstacle.isPresent() && !obstacle.equals(lastObstacle) && leadership.isHeld()) {
      LOG.warnf("%s are waiting: %s", subject, obstacle.get());
    }
    lastObstacle = obstacle;
  }

  /** Gives the reason why not every kind is watched, if there is one. */
  private Optional<String> openKinds() {
    try {
      for (Member member : members) {
        if (!installed.contains(member)) {
          installCrd.accept(member.reconciler().type);
          installed.add(member);
        }
        if (!member.kind().open()) {
          return Optional.of(
              "the cluster lacks their CRDs; apply them from kubernetes/crds to use them");
        }
      }
      return Optional.empty();
    } catch (KubernetesClientException e) {
      return Optional.of(ApiErrors.describe(e));
    }
  }
}
