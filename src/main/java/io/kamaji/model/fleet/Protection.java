package io.kamaji.model.fleet;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.condition.InvalidField;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A setting that ends only where somebody says so, never because a line was lost. The CRD cannot
 * see what a class gives, so for its tenants these are checked here. Each check throws {@link
 * InvalidField}.
 */
public enum Protection {
  Retain(TenantSpec.KEEP_RETAIN),
  Encryption(TenantSpec.KEEP_ENCRYPTION),
  NetworkPolicy(TenantSpec.KEEP_ISOLATION),
  Audit(TenantSpec.KEEP_AUDIT);

  private final String refusal;

  Protection(String refusal) {
    this.refusal = refusal;
  }

  public static void keep(TenantSpec before, TenantSpec after) {
    Stream.of(values())
        .filter(protection -> protection.holdsIn(before))
        .forEach(protection -> protection.requireStatedIn(after));
  }

  /** For an edit of a tenant, or its binding. What it turned on itself, only it can turn off. */
  public static void keep(TenantControlPlane before, TenantControlPlane after) {
    for (Protection protection : values()) {
      boolean held =
          protection.holdsIn(before.getSpec())
              || (before.awaitsClass() && protection.isRecordedOn(before));
      if (held && !protection.holdsIn(after.getSpec())) {
        protection.requireStatedIn(
            protection.holdsIn(before.writtenSpec()) ? after.writtenSpec() : after.getSpec());
      }
    }
  }

  /**
   * The value of {@link Annotations#PROTECTIONS}, which outlasts the loss of status. Retain stays
   * in it when a wave that brought it is taken back, since its tenant may have come to rely on it.
   */
  public static Optional<String> toRecord(TenantControlPlane tenant) {
    TenantSpec spec = tenant.getSpec();
    if (spec == null
        || tenant.awaitsClass()
        || (tenant.className().isEmpty()
            && Annotations.on(tenant, Annotations.PROTECTIONS).isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        Stream.of(values())
            .filter(
                protection ->
                    protection
                        .statedIn(spec)
                        .orElse(protection == Retain && protection.isRecordedOn(tenant)))
            .map(Protection::name)
            .collect(Collectors.joining(",")));
  }

  private boolean isRecordedOn(TenantControlPlane tenant) {
    return Annotations.on(tenant, Annotations.PROTECTIONS).orElse("").contains(name());
  }

  private boolean holdsIn(TenantSpec spec) {
    return statedIn(spec).orElse(false);
  }

  private void requireStatedIn(TenantSpec spec) {
    if (statedIn(spec).isEmpty()) {
      throw new InvalidField("spec." + refusal);
    }
  }

  /** Whether the spec turns it on or off, if it does either. */
  private Optional<Boolean> statedIn(TenantSpec spec) {
    return switch (this) {
      case Retain ->
          Optional.ofNullable(spec.dataStoreDeletionPolicy())
              .map(TenantSpec.DeletionPolicy.Retain::equals);
      case Encryption -> Optional.ofNullable(spec.encryption()).map(TenantSpec.Encryption::enabled);
      case NetworkPolicy ->
          Optional.ofNullable(spec.networkPolicy()).map(TenantSpec.Isolation::enabled);
      case Audit -> Optional.ofNullable(spec.audit()).map(unused -> spec.auditLog().isPresent());
    };
  }
}
