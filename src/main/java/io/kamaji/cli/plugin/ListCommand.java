package io.kamaji.cli.plugin;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantState;
import io.kamaji.json.Unreadable;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.view.TenantReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Lists tenants, and what each is waiting for.")
public final class ListCommand extends ClusterCommand {
  @Option(
      names = {"-A", "--all-namespaces"},
      description = "In every namespace.")
  boolean allNamespaces;

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      description = "Only those with these labels.")
  @Nullable String selector;

  @Option(names = "--class", paramLabel = "CLASS", description = "Only those of this TenantClass.")
  @Nullable String className;

  @Option(
      names = "--datastore",
      paramLabel = "DATASTORE",
      description = "Only those in this DataStore.")
  @Nullable String dataStore;

  @Option(
      names = "--kubernetes-version",
      paramLabel = "VERSION",
      description = "Only those that run this minor version or release, such as 1.33 or v1.33.4.")
  @Nullable String version;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      split = ",",
      showDefaultValue = Visibility.NEVER,
      description = "Only those in one of these states: ${COMPLETION-CANDIDATES}.")
  List<TenantState> states = new ArrayList<>();

  @Mixin OutputOption output;

  @Override
  public void run(ManagementCluster cluster) {
    var all = cluster.client.resources(TenantControlPlane.class);
    List<TenantControlPlane> tenants =
        (allNamespaces ? all.inAnyNamespace() : all.inNamespace(cluster.namespace))
            .list(new ListOptionsBuilder().withLabelSelector(selector).build()).getItems().stream()
                .filter(this::isWanted)
                .toList();
    if (tenants.isEmpty() && output.format == null) {
      say("No tenants found" + (allNamespaces ? "." : " in namespace " + cluster.namespace + "."));
      return;
    }
    print(output.write(new OutputOption.Items(tenants), () -> table(tenants)));
  }

  private boolean isWanted(TenantControlPlane tenant) {
    // A tenant that was born asleep has run no version yet.
    Optional<String> running =
        VersionRule.installed(tenant)
            .or(
                () ->
                    Optional.ofNullable(tenant.getSpec())
                        .flatMap(spec -> KubernetesVersion.parse(spec.kubernetes().version())))
            .map(KubernetesVersion::text);
    String wanted = requireNonNullElse(version, "").replaceFirst("^v", "");
    return (className == null || className.equals(tenant.className().orElse("")))
        && (dataStore == null
            || new TenantStorageState(tenant)
                .boundOrRequestedStore()
                .equals(Optional.of(dataStore)))
        && (version == null
            || running.filter(text -> (text + ".").startsWith(wanted + ".")).isPresent())
        && (states.isEmpty()
            || tenant.statusOrEmpty().state().filter(states::contains).isPresent());
  }

  private String table(List<TenantControlPlane> tenants) {
    List<String> headings =
        List.of(
            "NAMESPACE",
            "NAME",
            "STATUS",
            "VERSION",
            "ENDPOINT",
            "DATASTORE",
            "CLASS",
            "AGE",
            "WAITING FOR");
    UnaryOperator<List<String>> shown = row -> row.subList(allNamespaces ? 0 : 1, row.size());
    return TerminalText.table(
        shown.apply(headings), tenants.stream().map(ListCommand::row).map(shown));
  }

  private static List<String> row(TenantControlPlane tenant) {
    TenantReport report = TenantReport.of(tenant, List.of(), Optional.empty(), List.of());
    return List.of(
        report.namespace(),
        report.name(),
        report.state(),
        Text.given(report.version()).orElse("<none>"),
        Text.given(report.endpoint()).orElse("<none>"),
        Optional.ofNullable(report.dataStore()).map(TenantReport.Store::name).orElse("<none>"),
        tenant.className().orElse("<none>"),
        TerminalText.age(
            Duration.between(
                Instant.parse(tenant.getMetadata().getCreationTimestamp()), Instant.now())),
        Unreadable.in(tenant)
            .or(() -> Optional.ofNullable(report.blockedBy()).map(TenantReport.Obstacle::reason))
            .orElse(""));
  }
}
