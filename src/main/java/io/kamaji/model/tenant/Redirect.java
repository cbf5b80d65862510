package io.kamaji.model.tenant;

import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import java.util.Optional;

/**
 * A drain's word that a tenant belongs in another store than its spec names. The spec itself is
 * left alone, since Git or a ClusterClass would put the old name back.
 *
 * @param from the store in the spec, or the empty text if that names none
 */
public record Redirect(String from, String to) {

  /** Empty once the spec names another store than it did. */
  public static Optional<Redirect> on(TenantControlPlane tenant) {
    String prefix = specifiedBy(tenant) + "=";
    return Annotations.on(tenant, StoreAnnotations.DRAINED)
        .filter(value -> value.startsWith(prefix))
        .flatMap(value -> Text.given(value.substring(prefix.length())))
        .map(target -> new Redirect(specifiedBy(tenant), target));
  }

  /** The annotation's value that sends the tenant to this store. Its own spec needs none. */
  public static Optional<String> annotation(TenantControlPlane tenant, String store) {
    return specifiedBy(tenant).equals(store)
        ? Optional.empty()
        : Optional.of(specifiedBy(tenant) + "=" + store);
  }

  public Verdict verdict() {
    return Verdict.no(
        "Drained",
        "A drain has sent the tenant to DataStore %1$s. Set spec.dataStore to %1$s wherever its manifest is kept."
            .formatted(to));
  }

  private static String specifiedBy(TenantControlPlane tenant) {
    return Optional.ofNullable(tenant.getSpec())
        .flatMap(spec -> Text.given(spec.dataStore()))
        .orElse("");
  }
}
