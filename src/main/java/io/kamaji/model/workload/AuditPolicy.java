package io.kamaji.model.workload;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.tenant.Audit;
import io.kamaji.api.tenant.Audit.GroupResources;
import io.kamaji.api.tenant.Audit.Level;
import io.kamaji.api.tenant.Audit.Rule;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The policy file for {@code spec.audit}. */
public record AuditPolicy(
    String apiVersion, String kind, List<String> omitStages, List<Rule> rules) {
  static final String FLAG = "--audit-policy-file";

  /** Requests whose bodies hold keys or passwords are logged without them. */
  private static final Rule WITHOUT_BODIES =
      rule(
          Level.Metadata,
          List.of(
              new GroupResources(
                  "", List.of("secrets", "configmaps", "serviceaccounts/token"), List.of()),
              new GroupResources("authentication.k8s.io", List.of("tokenreviews"), List.of())),
          List.of());

  private static final Rule PROBES =
      rule(Level.None, List.of(), List.of("/healthz*", "/livez*", "/readyz*"));

  static AuditPolicy of(Audit audit) {
    List<Rule> rules = new ArrayList<>(audit.rules());
    rules.add(PROBES);
    rules.add(rule(audit.level(), List.of(), List.of()));
    rules.stream()
        .filter(AuditPolicy::logsBodies)
        .findFirst()
        .ifPresent(first -> rules.add(rules.indexOf(first), WITHOUT_BODIES));
    return new AuditPolicy("audit.k8s.io/v1", "Policy", List.of("RequestReceived"), rules);
  }

  /** Whether the log of a container with these flags can hold the content of objects. */
  static boolean mayPrintBodies(Tenant tenant, List<String> args) {
    boolean toLog =
        Flags.valuesOf("--audit-log-path", args).stream()
            .anyMatch(path -> path.equals("-") || path.startsWith("/dev/"));
    Optional<Audit> audit = tenant.spec().auditLog();
    // Without spec.audit, the policy file is the user's own and could log anything.
    return toLog
        && (audit.isEmpty() || of(audit.get()).rules().stream().anyMatch(AuditPolicy::logsBodies));
  }

  private static boolean logsBodies(Rule rule) {
    return rule.level().compareTo(Level.Metadata) > 0;
  }

  /** Refuses what the API server would refuse to start with. */
  public static void check(Tenant tenant, Audit audit) {
    ComponentFlags.refuseBeside(tenant, "spec.audit", FLAG::equals);
    for (int index = 0; index < audit.rules().size(); index++) {
      check("spec.audit.rules[" + index + "].", audit.rules().get(index));
    }
  }

  private static void check(String field, Rule rule) {
    if (!rule.nonResourceURLs().isEmpty()
        && !(rule.resources().isEmpty() && rule.namespaces().isEmpty())) {
      throw new InvalidField(
          field + "nonResourceURLs", "cannot stand beside resources or namespaces");
    }
    if (!rule.nonResourceURLs().stream().allMatch(path -> path.matches("\\*|/[^*]*\\*?"))) {
      throw new InvalidField(
          field + "nonResourceURLs",
          "each must start with '/', and may have a '*' only at its end");
    }
    for (GroupResources kinds : rule.resources()) {
      String group = requireNonNullElse(kinds.group(), "");
      if (!group.isEmpty() && !Text.isDnsName(group)) {
        throw new InvalidField(
            field + "resources.group", "must be an API group without its version, such as apps");
      }
      if (kinds.resources().isEmpty() && !kinds.resourceNames().isEmpty()) {
        throw new InvalidField(field + "resources.resourceNames", "needs resources");
      }
    }
  }

  private static Rule rule(Level level, List<GroupResources> resources, List<String> paths) {
    return new Rule(level, List.of(), List.of(), List.of(), List.of(), resources, paths);
  }
}
