package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.cli.plugin.TerminalText.Branch;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.view.TenantReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays out a tenant's report as a tree, starting with what blocks the tenant. */
final class StatusTree {
  private StatusTree() {}

  static Branch of(TenantReport report, Instant now) {
    List<Branch> parts = new ArrayList<>();
    var blocker = report.blockedBy();
    if (blocker != null) {
      parts.add(Branch.leaf("Blocked by " + blocker.reason() + ": " + blocker.message()));
    }
    TenantReport.FromClass tenantClass = report.tenantClass();
    if (tenantClass != null) {
      parts.add(
          Branch.leaf(
              "TenantClass %s, revision %s; -o yaml shows the resulting spec"
                  .formatted(tenantClass.name(), tenantClass.revision())));
    }
    parts.add(new Branch("Conditions", conditions(report.conditions())));
    List<Branch> expiries = rows(report.certificates().stream().map(expiry -> row(expiry, now)));
    parts.add(new Branch("Certificates", expiries));
    if (report.dataStore() != null) {
      parts.add(store(report.dataStore()));
    }
    if (!report.unreadable().isEmpty()) {
      String kinds = String.join(", ", report.unreadable());
      parts.add(Branch.leaf("Left out, as you may not read them: " + kinds));
    }
    String name = report.namespace() + "/" + report.name();
    String title =
        Stream.of(name, report.state(), report.version(), report.endpoint())
            .flatMap(part -> Text.given(part).stream())
            .collect(Collectors.joining("   "));
    return new Branch(title, parts);
  }

  private static List<String> row(TenantReport.Expiry expiry, Instant now) {
    Duration left = Duration.between(now, Instant.parse(expiry.notAfter()));
    return List.of(
        expiry.secret(),
        expiry.notAfter(),
        left.isNegative() ? "EXPIRED" : "expires in " + TerminalText.age(left));
  }

  private static List<String> row(Condition condition) {
    Verdict verdict = Verdict.of(condition);
    String type = condition.getType().replace("kamaji.clastix.io/", "");
    return List.of(type, verdict.status(), verdict.reason(), verdict.message());
  }

  private static Branch store(TenantReport.Store store) {
    Long bytes = store.bytes();
    String usage =
        bytes == null ? "not measured yet" : store.keys() + " keys, " + TerminalText.size(bytes);
    List<Condition> shown = new ArrayList<>(store.conditions());
    shown.removeIf(condition -> condition.getType().equals(DataStoreStatus.ALLOWED_DELETION));
    List<Branch> parts = new ArrayList<>(List.of(Branch.leaf("Usage: " + usage)));
    parts.addAll(conditions(shown));
    String driver = Text.given(store.driver()).map(name -> " (" + name + ")").orElse("");
    return new Branch("DataStore " + store.name() + driver, parts);
  }

  private static List<Branch> conditions(List<Condition> conditions) {
    return rows(conditions.stream().map(StatusTree::row));
  }

  private static List<Branch> rows(Stream<List<String>> rows) {
    return TerminalText.columns(rows.toList()).stream().map(Branch::leaf).toList();
  }
}
