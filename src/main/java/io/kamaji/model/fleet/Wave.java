package io.kamaji.model.fleet;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.Annotations;
import io.kamaji.api.fleet.ClassSpec;
import io.kamaji.api.fleet.ClassStatus;
import io.kamaji.api.fleet.ClassStatus.Position;
import io.kamaji.api.fleet.ClassStatus.Revision;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus.ClassBinding;
import io.kamaji.api.tenant.TenantStatus.Trial;
import io.kamaji.limit.OneLine;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.schedule.WaveTimes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a class's template one step further among its tenants. It goes by stored objects alone, so
 * a restart of the operator changes nothing.
 *
 * <p>A tenant with pods <em>tries</em> the template, and the wave waits until it is Ready again.
 * The first tries it alone. The other tenants of a stage get it once all its trials have passed.
 */
public final class Wave {
  /** So many get the template in one step, so that a pause or an undo soon takes effect. */
  private static final int BATCH = 50;

  /**
   * Gives the reason why a tenant cannot change from the first form to the second, if it cannot.
   */
  public interface Check {
    Optional<String> objection(TenantControlPlane before, TenantControlPlane after);
  }

  /**
   * What to do now.
   *
   * @param released tenants with the status that they are to get
   * @param recheck when the passing of time alone may next change the step
   */
  public record Step(
      ClassStatus status, List<TenantControlPlane> released, Optional<Instant> recheck) {}

  private record Candidate(Member member, boolean tries) {}

  private final TenantClass tenantClass;
  private final List<ClassSpec.WaveStage> stages;
  private final WaveTimes times;
  private final Revision target;
  private final Revision current;
  private final List<Member> members;
  private final List<Member> trying;
  private final Check check;
  private final int budget;
  private final Instant now;
  private final Map<String, String> skipped = new TreeMap<>();

  /** The {@code budget} is how many tenants may try the template at once. */
  public Wave(TenantClass tenantClass, List<Member> members, Check check, int budget, Instant now) {
    this.tenantClass = tenantClass;
    this.stages = tenantClass.getSpec().rollout().stages();
    this.times = WaveTimes.of(tenantClass.getSpec().rollout());
    Revision wanted = Revision.of(tenantClass.getSpec().template());
    this.target = wanted;
    this.current = requireNonNullElse(tenantClass.statusOrEmpty().current(), wanted);
    this.members = members;
    this.trying =
        members.stream()
            .filter(
                member ->
                    member.has(wanted)
                        && member.binding().awaitsVerdict()
                        && member.absence().isEmpty())
            .toList();
    this.check = check;
    this.budget = budget;
    this.now = now;
  }

  public Step next() {
    Position at = position();
    if (Annotations.isPaused(tenantClass) && !members.isEmpty()) {
      return waiting(
          at, "Paused", "The class has the annotation " + Annotations.PAUSED + ".", null);
    }
    List<Candidate> returning =
        candidates(member -> isSettled() && member.binding().base().equals(target.id()));
    if (!returning.isEmpty()) {
      return takeBack(at, returning);
    }
    Optional<String> halt =
        members.stream().flatMap(member -> failureOf(member).stream()).findFirst();
    return halt.isPresent() ? waiting(at, "Halted", halt.get(), null) : advance(at);
  }

  /** Whether the template is the current one, so that only latecomers can lack it. */
  private boolean isSettled() {
    return target.id().equals(current.id());
  }

  private boolean isProven() {
    return isSettled()
        || members.stream()
            .anyMatch(member -> member.has(target) && member.binding().trial() == Trial.Passed);
  }

  private Position position() {
    Position stored = tenantClass.statusOrEmpty().wave();
    if (isSettled()) {
      return new Position(target.id(), stages.size(), null);
    }
    return stored != null
            && stored.revision().equals(target.id())
            && stored.stage() <= stages.size()
        ? stored
        : new Position(target.id(), 0, null);
  }

  private Step advance(Position at) {
    List<Candidate> due = candidates(member -> member.stageAmong(stages) <= at.stage());
    if (!due.isEmpty() || !trying.isEmpty()) {
      return release(at, due);
    }
    if (members.stream()
        .allMatch(member -> member.has(target) || member.stageAmong(stages) <= at.stage())) {
      return finish();
    }
    Instant ended = Text.time(at.stageEnded()).orElse(now.truncatedTo(ChronoUnit.SECONDS));
    Instant resumes = ended.plus(times.afterStage());
    boolean changedAny =
        members.stream()
            .anyMatch(member -> member.has(target) && member.stageAmong(stages) == at.stage());
    if (changedAny && now.isBefore(resumes)) {
      return waiting(
          new Position(target.id(), at.stage(), ended.toString()),
          "BetweenStages",
          "Stage %s is done, and the next begins at %s."
              .formatted(nameOf(at.stage()), Conditions.timestamp(resumes)),
          resumes);
    }
    return advance(new Position(target.id(), at.stage() + 1, null));
  }

  private Step release(Position at, List<Candidate> due) {
    Optional<Instant> opens = times.closedUntil(now);
    if (opens.isPresent() && trying.isEmpty()) {
      return waiting(
          at,
          "WaitingForWindow",
          "Stage %s waits for the window, which opens at %s."
              .formatted(nameOf(at.stage()), Conditions.timestamp(opens.get())),
          opens.get());
    }
    List<Candidate> trials = due.stream().filter(Candidate::tries).toList();
    int room = opens.isPresent() ? 0 : Math.max(0, (isProven() ? budget : 1) - trying.size());
    List<Candidate> chosen =
        trials.isEmpty() && trying.isEmpty() ? due : trials.stream().limit(room).toList();
    Optional<Instant> timeout =
        trying.stream().map(this::deadlineOf).min(Comparator.naturalOrder());
    return step(
        at,
        Verdict.no("RollingOut", "Stage " + nameOf(at.stage()) + " is getting the template."),
        chosen,
        timeout);
  }

  /** An unfinished wave is undone without regard to stages, the window or tenants that fail. */
  private Step takeBack(Position at, List<Candidate> returning) {
    long busy = trying.stream().filter(member -> failureOf(member).isEmpty()).count();
    List<Candidate> chosen =
        Stream.concat(
                returning.stream().filter(Candidate::tries).limit(Math.max(0, budget - busy)),
                returning.stream().filter(candidate -> !candidate.tries()))
            .toList();
    Optional<Instant> timeout =
        trying.stream().map(this::deadlineOf).filter(now::isBefore).min(Comparator.naturalOrder());
    return step(
        at,
        Verdict.no(
            "TakingBack",
            "The tenants that had an unfinished change are returning to this template."),
        chosen,
        timeout);
  }

  private Step finish() {
    Verdict verdict =
        skipped.isEmpty()
            ? Verdict.yes("RolledOut", "Every tenant has the template.")
            : Verdict.no(
                "TenantsSkipped",
                "Every tenant has the template but those in status.skipped, which get it once they"
                    + " can.");
    Revision previous = isSettled() ? tenantClass.statusOrEmpty().previous() : current;
    return new Step(
        status(new Position(target.id(), stages.size(), null), verdict, target, previous),
        List.of(),
        Optional.empty());
  }

  /** The next of these tenants to get the template, in their order. Notes those that cannot. */
  private List<Candidate> candidates(Predicate<Member> due) {
    boolean proven = isProven();
    List<Candidate> ordered =
        members.stream()
            .filter(member -> !member.has(target) && due.test(member))
            .map(
                member ->
                    new Candidate(member, member.shouldTry(bound(member, false).getSpec(), proven)))
            .sorted(
                Comparator.comparing((Candidate candidate) -> !candidate.tries())
                    .thenComparing(candidate -> !candidate.member().binding().awaitsVerdict())
                    .thenComparing(candidate -> candidate.member().sleeps())
                    .thenComparing(candidate -> candidate.member().key()))
            .toList();
    List<Candidate> able = new ArrayList<>();
    for (int index = 0; index < ordered.size() && able.size() < BATCH; index++) {
      Candidate candidate = ordered.get(index);
      Member member = candidate.member();
      member
          .absence()
          .or(() -> check.objection(member.tenant(), bound(member, false)))
          .ifPresentOrElse(why -> skipped.put(member.key(), why), () -> able.add(candidate));
    }
    return able;
  }

  /** A tenant that has passed its trial and fails later still halts a wave that is under way. */
  private Optional<String> failureOf(Member member) {
    boolean tries = member.binding().awaitsVerdict();
    boolean tried = member.binding().trial() == Trial.Passed && !isSettled();
    if (!member.has(target) || member.absence().isPresent() || !(tries || tried)) {
      return Optional.empty();
    }
    Optional<Verdict> fault = member.fault();
    if (fault.isEmpty() && tries && !now.isBefore(deadlineOf(member))) {
      fault =
          member
              .shortcoming()
              .or(() -> Optional.of(Verdict.no("Timeout", "Its new pods have not started.")));
    }
    return fault.map(
        found ->
            "Tenant %s has not come back Ready. %s: %s"
                .formatted(member.key(), found.reason(), found.message()));
  }

  private Instant deadlineOf(Member member) {
    return Text.time(member.binding().since()).orElse(Instant.EPOCH).plus(times.timeout());
  }

  private TenantControlPlane bound(Member member, boolean tries) {
    return member
        .tenant()
        .with(
            new ClassBinding(
                tenantClass.getMetadata().getName(),
                target.id(),
                current.id(),
                tries ? Trial.Pending : Trial.None,
                Conditions.timestamp(now),
                target.template()));
  }

  private Step waiting(Position at, String reason, String message, @Nullable Instant until) {
    return step(at, Verdict.no(reason, message), List.of(), Optional.ofNullable(until));
  }

  private Step step(
      Position at, Verdict verdict, List<Candidate> chosen, Optional<Instant> recheck) {
    return new Step(
        status(at, verdict, current, tenantClass.statusOrEmpty().previous()),
        chosen.stream().map(candidate -> bound(candidate.member(), candidate.tries())).toList(),
        recheck);
  }

  private ClassStatus status(
      Position at, Verdict verdict, Revision settled, @Nullable Revision previous) {
    Long generation = tenantClass.getMetadata().getGeneration();
    Conditions conditions =
        new Conditions(tenantClass.statusOrEmpty().conditions(), generation, now);
    List<ClassStatus.StageCount> counts =
        IntStream.rangeClosed(0, stages.size()).mapToObj(this::countOf).toList();
    return new ClassStatus(
        generation,
        List.of(conditions.of(ClassStatus.ROLLED_OUT, verdict)),
        members.size(),
        counts.stream().mapToInt(ClassStatus.StageCount::updated).sum(),
        counts,
        skipped.entrySet().stream()
            .limit(20)
            .map(
                entry -> new ClassStatus.Skipped(entry.getKey(), OneLine.of(entry.getValue(), 512)))
            .toList(),
        at,
        settled,
        previous);
  }

  private ClassStatus.StageCount countOf(int stage) {
    List<Member> inStage =
        members.stream().filter(member -> member.stageAmong(stages) == stage).toList();
    long done =
        inStage.stream()
            .filter(member -> member.has(target) && !member.binding().awaitsVerdict())
            .count();
    return new ClassStatus.StageCount(nameOf(stage), inStage.size(), (int) done);
  }

  private String nameOf(int stage) {
    return stage < stages.size() ? stages.get(stage).name() : "rest";
  }
}
