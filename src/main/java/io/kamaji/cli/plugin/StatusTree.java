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
    parts.add(new Branch("Conditions", conditions(report.conditions())));
    parts.add(
        new Branch(
            "Certificates", rows(report.certificates().stream().map(expiry -> row(expiry, now)))));
    if (report.dataStore() != null) {
      parts.add(store(report.dataStore()));
    }
    if (!report.unreadable().isEmpty()) {
      parts.add(
          Branch.leaf(
              "Left out, as you may not read them: " + String.join(", ", report.unreadable())));
    }
    return new Branch(
        Stream.of(
                report.namespace() + "/" + report.name(),
                report.state(),
                report.version(),
                report.endpoint())
            .flatMap(part -> Text.given(part).stream())
            .collect(Collectors.joining("   ")),
        parts);
  }

  private static List<String> row(TenantReport.Expiry expiry, Instant now) {
    Duration left = Duration.between(now, Instant.parse(expiry.notAfter()));
    return List.of(
        expiry.secret(),
        expiry.notAfter(),
        left.isNegative() ? "EXPIRED" : "expires in " + TerminalText.age(left));
  }

  private static Branch store(TenantReport.Store store) {
    Long bytes = store.bytes();
    return new Branch(
        "DataStore "
            + store.name()
            + Text.given(store.driver()).map(driver -> " (" + driver + ")").orElse(""),
        Stream.concat(
                Stream.of(
                    Branch.leaf(
                        bytes == null
                            ? "Usage: not measured yet"
                            : "Usage: " + store.keys() + " keys, " + TerminalText.size(bytes))),
                conditions(
                    store.conditions().stream()
                        .filter(
                            condition ->
                                !condition.getType().equals(DataStoreStatus.ALLOWED_DELETION))
                        .toList())
                    .stream())
            .toList());
  }

  private static List<Branch> conditions(List<Condition> conditions) {
    return rows(
        conditions.stream()
            .map(
                condition -> {
                  Verdict verdict = Verdict.of(condition);
                  return List.of(
                      condition.getType().replace("kamaji.clastix.io/", ""),
                      verdict.status(),
                      verdict.reason(),
                      verdict.message());
                }));
  }

  private static List<Branch> rows(Stream<List<String>> rows) {
    return TerminalText.columns(rows.toList()).stream().map(Branch::leaf).toList();
  }
}
