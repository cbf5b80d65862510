package io.kamaji.model.fleet;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.kamaji.api.Annotations;
import io.kamaji.api.fleet.ClassStatus.Revision;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.TenantStatus.ClassBinding;
import io.kamaji.api.tenant.TenantStatus.Trial;
import io.kamaji.json.Unreadable;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Selectors;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Which class a tenant of one namespace may have, and which it gets by default. */
public record ClassAccess(String namespace, Supplier<Map<String, String>> namespaceLabels) {

  /** Why the class takes no new tenant from this namespace. */
  public Optional<String> objectionTo(TenantClass wanted) {
    String title = "TenantClass " + wanted.getMetadata().getName();
    if (Unreadable.in(wanted).isPresent()) {
      return Optional.of(title + " cannot be read");
    }
    if (wanted.isMarkedForDeletion()) {
      return Optional.of(title + " is being deleted");
    }
    return isSelectedBy(wanted)
        ? Optional.empty()
        : Optional.of(
            "the namespaceSelector of " + title + " does not match namespace " + namespace);
  }

  public boolean isSelectedBy(TenantClass wanted) {
    LabelSelector selector = wanted.getSpec().namespaceSelector();
    return selector.equals(new LabelSelector())
        || Selectors.matches(selector, namespaceLabels.get());
  }

  public Optional<TenantClass> defaultAmong(List<TenantClass> classes) {
    return newestDefault(
        classes.stream().filter(found -> isDefault(found) && objectionTo(found).isEmpty()));
  }

  /**
   * Of several default classes the newest wins, as among StorageClasses. One that has not been
   * created yet is the newest.
   */
  public static Optional<TenantClass> newestDefault(Stream<TenantClass> classes) {
    return classes
        .filter(ClassAccess::isDefault)
        .max(
            Comparator.comparing(
                    (TenantClass found) ->
                        Text.time(found.getMetadata().getCreationTimestamp()).orElse(Instant.MAX))
                .thenComparing(found -> found.getMetadata().getName()));
  }

  /** What a tenant gets on joining the class: during a wave, still the template from before it. */
  public static ClassBinding firstBinding(TenantClass joined, Instant now) {
    Revision current = joined.statusOrEmpty().current();
    Revision given = current != null ? current : Revision.of(joined.getSpec().template());
    return new ClassBinding(
        joined.getMetadata().getName(),
        given.id(),
        given.id(),
        Trial.None,
        Conditions.timestamp(now),
        given.template());
  }

  private static boolean isDefault(TenantClass tenantClass) {
    return Annotations.isTrue(tenantClass, Annotations.DEFAULT_CLASS);
  }
}
