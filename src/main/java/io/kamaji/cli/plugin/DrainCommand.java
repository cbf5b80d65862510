package io.kamaji.cli.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.datastore.DrainSpec;
import io.kamaji.api.datastore.DrainStatus;
import io.kamaji.json.Json;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.Drain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "drain",
    description =
        "Closes a DataStore, moves its tenants to others, and later removes their copies.")
public final class DrainCommand extends ClusterCommand {

  @Parameters(
      showDefaultValue = Visibility.NEVER,
      paramLabel = "DATASTORE",
      description = "The DataStore to empty.")
  String name = "";

  @Option(
      names = "--to",
      split = ",",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "DATASTORE",
      description = "The targets. By default, any other store with the same driver.")
  List<String> targets = new ArrayList<>();

  @Option(
      names = "--concurrency",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "N",
      description = "How many tenants move at a time; 2 in a new drain.")
  @Nullable Integer concurrency;

  @Option(
      names = "--remove-copies-after",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "DURATION",
      description = "How long each old copy stays; 24h in a new drain.")
  @Nullable Duration removeCopiesAfter;

  @Option(names = "--cancel", description = "Ends the drain, and reopens the store.")
  boolean cancel;

  @Mixin Waiter waiter;

  @Override
  public void run(ManagementCluster cluster) {
    DataStore store = cluster.require(DataStore.class, name);
    ObjectNode patch = Json.object();
    if (cancel) {
      patch.putObject("spec").putNull("drain");
      cluster.merge(store, patch);
      say(
          "The drain has ended. Tenants that have moved stay where they are, and so do their"
              + " copies.");
      return;
    }
    ObjectNode drain = patch.putObject("spec").putObject("drain");
    for (String target : targets) {
      if (target.equals(name)) {
        throw new CommandFailure("--to names the store that is to be drained");
      }
      cluster.require(DataStore.class, target);
      drain.withArray("targets").add(target);
    }
    if (concurrency != null) {
      drain.put("concurrency", concurrency);
    }
    if (removeCopiesAfter != null) {
      drain.put(
          "removeCopiesAfter",
          "%dh%dm%ds"
              .formatted(
                  removeCopiesAfter.toHours(),
                  removeCopiesAfter.toMinutesPart(),
                  removeCopiesAfter.toSecondsPart()));
    }
    cluster.merge(store, patch);
    waiter.await(cluster, () -> progressOf(cluster.require(DataStore.class, name)));
  }

  private Waiter.Progress progressOf(DataStore store) {
    DrainSpec drain =
        store.drain().orElseThrow(() -> new CommandFailure("the drain was cancelled"));
    DrainStatus progress = store.statusOrEmpty().drain();
    Optional<Verdict> verdict =
        Conditions.find(store.conditions(), DataStoreStatus.DRAINED)
            .filter(
                found -> store.getMetadata().getGeneration().equals(found.getObservedGeneration()))
            .map(Verdict::of);
    if (progress == null || verdict.isEmpty()) {
      return new Waiter.Progress(Waiter.WAITING, false);
    }
    if (verdict.get().reason().equals(Drain.FAILED)) {
      throw new CommandFailure(verdict.get().message());
    }
    if (verdict.get().holds()) {
      return new Waiter.Progress(
          "DataStore %s is drained. Each old copy is removed %s after its move. Name the new stores in the tenants' manifests."
              .formatted(name, drain.removeCopiesAfter()),
          true);
    }
    String detail =
        verdict.get().reason().equals(Drain.BLOCKED)
            ? verdict.get().message()
            : progress.moving().isEmpty()
                ? ""
                : "Moving " + String.join(", ", progress.moving()) + ".";
    return new Waiter.Progress(
        "%d moved, %d to go. %s".formatted(progress.moved(), progress.remaining(), detail).strip(),
        false);
  }
}
