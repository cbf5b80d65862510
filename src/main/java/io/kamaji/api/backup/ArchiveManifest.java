package io.kamaji.api.backup;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.json.EmptyIfAbsent;
import io.kamaji.value.SecretData;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an archive says of its tenant. This is a stored format: fields may only be added.
 *
 * @param spec as the API server held it, so that no later type has to read it whole
 * @param secrets the entries, in base64, of each Secret that cannot be made again, by component
 * @param annotations the tenant's; like {@code endpoint}, absent in version 1
 * @param specWithClass for a tenant of a class, the spec with what that class gave it
 */
public record ArchiveManifest(
    String time,
    String namespace,
    String name,
    String uid,
    @EmptyIfAbsent Map<String, String> labels,
    JsonNode spec,
    String kubernetesVersion,
    String dataStore,
    DataStoreSpec.Kind driver,
    String schema,
    @EmptyIfAbsent Map<String, Map<String, String>> secrets,
    @EmptyIfAbsent Map<String, String> annotations,
    @Nullable String endpoint,
    @Nullable JsonNode specWithClass) {
  /** The spec that the tenant ran with. */
  public JsonNode effectiveSpec() {
    return specWithClass != null && specWithClass.isObject() ? specWithClass : spec;
  }

  public SecretData secret(String component) {
    return new SecretData(secrets.getOrDefault(component, Map.of()));
  }

  @Override
  public String toString() {
    return "ArchiveManifest[" + namespace + "/" + name + "]";
  }
}
