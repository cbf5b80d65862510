package io.kamaji.model.status;

import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What one pass has learned, in the order in which it learned it. A later finding replaces an
 * earlier one on the same subject, and whatever has no finding stays in status as it was.
 */
public record Findings(List<Finding> all) {
  public static Findings of(Finding... findings) {
    return new Findings(List.of(findings));
  }

  public Findings plus(Findings later) {
    return new Findings(Stream.concat(all.stream(), later.all.stream()).toList());
  }

  public <F extends Finding> Optional<F> last(Class<F> kind) {
    return last(kind, finding -> true);
  }

  /** Present if the pass has applied the whole spec. */
  public Optional<Rollout> rollout() {
    return last(Finding.WorkloadApplied.class).map(Finding.WorkloadApplied::rollout);
  }

  /** The last verdict on each stage and each feature. */
  public Stream<Verdict> verdicts() {
    return Stream.concat(
        stageVerdicts(),
        Stream.of(Feature.values())
            .flatMap(feature -> on(feature).flatMap(Finding.FeatureVerdict::verdict).stream()));
  }

  boolean has(Class<? extends Finding> kind) {
    return all.stream().anyMatch(kind::isInstance);
  }

  Optional<Verdict> on(Stage stage) {
    return last(Finding.StageVerdict.class, found -> found.stage() == stage)
        .map(Finding.StageVerdict::verdict);
  }

  Optional<Finding.FeatureVerdict> on(Feature feature) {
    return last(Finding.FeatureVerdict.class, found -> found.feature() == feature);
  }

  Optional<SecretData> secret(TenantSecret secret) {
    return last(Finding.Secrets.class, found -> found.content().containsKey(secret))
        .map(found -> found.content().get(secret));
  }

  Optional<MigrationStatus> migration() {
    return last(Finding.MigrationProgress.class).map(Finding.MigrationProgress::status);
  }

  /** The verdicts that the Ready condition sums up, in order of precedence. */
  Stream<Verdict> partsOfReady() {
    boolean servesDespiteStore =
        has(Finding.StoreUnreachable.class)
            && Stream.of(Stage.values())
                .filter(stage -> stage != Stage.DataStoreReady)
                .allMatch(stage -> on(stage).filter(Verdict::holds).isPresent());
    return Stream.concat(
        last(Finding.OverallVerdict.class).map(Finding.OverallVerdict::verdict).stream(),
        servesDespiteStore ? Stream.empty() : stageVerdicts());
  }

  private Stream<Verdict> stageVerdicts() {
    return Stream.of(Stage.values()).flatMap(stage -> on(stage).stream());
  }

  private <F extends Finding> Optional<F> last(Class<F> kind, Predicate<F> matches) {
    return all.stream()
        .filter(kind::isInstance)
        .map(kind::cast)
        .filter(matches)
        .reduce((earlier, later) -> later);
  }
}
