package io.kamaji.model.fleet;

import io.kamaji.api.fleet.ClassSpec;
import io.kamaji.api.fleet.ClassStatus.Revision;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.api.tenant.TenantStatus.ClassBinding;
import io.kamaji.api.tenant.TenantStatus.Trial;
import io.kamaji.model.addon.AddonVerdicts;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.status.Readiness;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.SleepState;
import java.util.List;
import java.util.Optional;

/** A tenant as a wave of its class sees it. */
public record Member(TenantControlPlane tenant, ClassBinding binding, TenantMode mode) {
  String key() {
    return tenant.getMetadata().getNamespace() + "/" + tenant.getMetadata().getName();
  }

  boolean has(Revision revision) {
    return binding.revision().equals(revision.id());
  }

  /** The index of its stage; that of the last, unnamed one is the number of the others. */
  int stageAmong(List<ClassSpec.WaveStage> stages) {
    return (int)
        stages.stream()
            .takeWhile(
                stage ->
                    !Selectors.matches(stage.tenantSelector(), tenant.getMetadata().getLabels()))
            .count();
  }

  /** Why a wave passes it over for now. */
  Optional<String> absence() {
    if (mode.paused()) {
      return Optional.of("It is paused.");
    }
    return switch (mode.activity()) {
      case DELETING -> Optional.of("It is being deleted.");
      case MIGRATING -> Optional.of("It is being migrated.");
      case RESTORING -> Optional.of("It is being restored.");
      default -> Optional.empty();
    };
  }

  /** What is wrong with it, as opposed to still under way. */
  Optional<Verdict> fault() {
    if (binding.trial() == Trial.Pending) {
      return Optional.empty();
    }
    return readiness()
        .filter(ready -> !Readiness.isRoutine(ready))
        .or(() -> addons().filter(AddonVerdicts::isFault));
  }

  /** What it is waiting for, whether or not that is a fault. */
  Optional<Verdict> shortcoming() {
    return readiness().filter(ready -> !ready.holds()).or(this::addons);
  }

  /**
   * Whether the wave is to wait for it to come back Ready. One that is already failing cannot come
   * back, and one that sleeps is woken only if no other has shown that the revision works.
   */
  boolean shouldTry(TenantSpec next, boolean proven) {
    TenantSpec now = tenant.getSpec();
    if (binding.awaitsVerdict()) {
      return runs(next);
    }
    if (next.equals(now) || !runs(next) || fault().isPresent() || addons().isPresent()) {
      return false;
    }
    // An upgrade wakes a tenant in any case.
    return !sleeps() || !proven || !next.kubernetes().version().equals(now.kubernetes().version());
  }

  boolean sleeps() {
    return new SleepState(tenant).isIn(SleepStatus.Phase.Asleep);
  }

  private static boolean runs(TenantSpec spec) {
    return spec.controlPlane().deployment().replicas() > 0;
  }

  private Optional<Verdict> readiness() {
    return Conditions.find(tenant.statusOrEmpty().conditions(), Stage.READY).map(Verdict::of);
  }

  /** The condition AddonsReady, if it is False. */
  private Optional<Verdict> addons() {
    return Feature.AddonsReady.of(tenant)
        .filter(found -> found.getStatus().equals("False"))
        .map(Verdict::of);
  }
}
