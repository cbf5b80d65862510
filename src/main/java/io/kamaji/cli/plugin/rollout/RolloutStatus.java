package io.kamaji.cli.plugin.rollout;

import io.kamaji.api.fleet.ClassStatus;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.cli.plugin.OutputOption;
import io.kamaji.cli.plugin.TerminalText;
import io.kamaji.cli.plugin.Waiter;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.view.TenantReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Shows how far each stage has come, and what the wave waits for.")
final class RolloutStatus extends ClassCommand {
  @Option(
      names = {"-w", "--watch"},
      description = "First follows the wave until it ends. Fails if it halts.")
  boolean watch;

  @Mixin Waiter waiter;
  @Mixin OutputOption output;

  @Override
  public void run(ManagementCluster cluster) {
    if (watch) {
      waiter.await(cluster, () -> progress(read(cluster)));
    }
    TenantClass found = read(cluster);
    print(output.write(found.statusOrEmpty(), () -> describe(found)));
    if (watch && verdict(found).reason().equals("Halted")) {
      throw new CommandFailure(
          "the wave has halted; to take it back: kubectl kamaji rollout undo " + name);
    }
  }

  private static Waiter.Progress progress(TenantClass found) {
    ClassStatus status = found.statusOrEmpty();
    Verdict verdict = verdict(found);
    return new Waiter.Progress(
        found.wasObserved()
            ? "%d of %d tenants are updated. %s"
                .formatted(status.updated(), status.tenants(), verdict.message())
            : Waiter.WAITING,
        verdict.holds() || Set.of("Halted", "TenantsSkipped").contains(verdict.reason()));
  }

  private static Verdict verdict(TenantClass found) {
    return Conditions.find(found.statusOrEmpty().conditions(), ClassStatus.ROLLED_OUT)
        .filter(unused -> found.wasObserved())
        .map(Verdict::of)
        .orElse(Verdict.unknown(TenantReport.NOT_YET_SEEN, Waiter.WAITING));
  }

  private static String describe(TenantClass found) {
    ClassStatus status = found.statusOrEmpty();
    Verdict verdict = verdict(found);
    List<String> parts = new ArrayList<>();
    parts.add(TerminalText.oneLine(verdict.reason() + ": " + verdict.message()));
    parts.add(
        TerminalText.table(
            List.of("STAGE", "TENANTS", "UPDATED"),
            status.stages().stream()
                .map(
                    stage ->
                        List.of(
                            stage.name(),
                            String.valueOf(stage.tenants()),
                            String.valueOf(stage.updated())))));
    if (!status.skipped().isEmpty()) {
      parts.add(
          TerminalText.table(
              List.of("SKIPPED", "WHY"),
              status.skipped().stream()
                  .map(skipped -> List.of(skipped.tenant(), skipped.reason()))));
    }
    return String.join("\n\n", parts);
  }
}
