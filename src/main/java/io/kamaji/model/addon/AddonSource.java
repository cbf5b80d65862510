package io.kamaji.model.addon;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.tenant.Addons;
import io.kamaji.value.SecretData;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The ConfigMap or Secret of one add-on.
 *
 * @param version changes whenever the content does
 */
public record AddonSource(
    Addons.Manifest entry, String version, Supplier<Map<String, String>> files) {
  public static AddonSource of(Addons.Manifest entry, HasMetadata object) {
    String version =
        object.getMetadata().getUid() + "/" + object.getMetadata().getResourceVersion();
    return new AddonSource(entry, version, () -> filesIn(object));
  }

  private static Map<String, String> filesIn(HasMetadata object) {
    Map<String, String> files = new TreeMap<>();
    SecretData encoded = SecretData.EMPTY;
    if (object instanceof ConfigMap configMap) {
      files.putAll(configMap.getData());
      encoded = new SecretData(configMap.getBinaryData());
    } else if (object instanceof Secret secret) {
      encoded = SecretData.of(secret);
    }
    for (String key : encoded.encoded().keySet()) {
      files.put(key, encoded.text(key));
    }
    return files;
  }
}
