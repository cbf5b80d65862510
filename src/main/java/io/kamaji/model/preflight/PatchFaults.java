package io.kamaji.model.preflight;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.kamaji.api.tenant.Addons;
import io.kamaji.limit.OneLine;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.guest.KubeProxy;
import io.kamaji.model.guest.KubeletConfig;
import io.kamaji.model.tenant.Tenant;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Values in the patched configurations that kubeadm, the kubelet or kube-proxy cannot read. Those
 * programs skip a field that they do not know, and so does this.
 */
public final class PatchFaults {
  private final String field;
  private final ConfigSchema schema;

  private PatchFaults(String field, ConfigSchema schema) {
    this.field = field;
    this.schema = schema;
  }

  /** The TenantConfigured verdict of a stored tenant that has such a fault. */
  public static Optional<Verdict> verdict(Tenant tenant) {
    String effect = ". Until it is corrected, workers cannot join or cannot run.";
    return of(tenant).findFirst().map(fault -> Verdict.no(Stage.INVALID_PATCH, fault + effect));
  }

  static Stream<String> of(Tenant tenant) {
    Stream<String> faults = Stream.empty();
    if (!tenant.spec().kubernetes().kubelet().configurationJSONPatches().isEmpty()) {
      PatchFaults kubelet = new PatchFaults("spec.kubernetes.kubelet", ConfigSchema.KUBELET);
      faults = kubelet.in(KubeletConfig.document(tenant));
    }
    Addons.KubeProxy addon = tenant.spec().addons().kubeProxy();
    if (addon == null || addon.configurationJSONPatches().isEmpty()) {
      return faults;
    }
    PatchFaults proxy = new PatchFaults("spec.addons.kubeProxy", ConfigSchema.KUBE_PROXY);
    return Stream.concat(faults, proxy.in(KubeProxy.configuration(tenant, addon)));
  }

  private Stream<String> in(JsonNode document) {
    return Stream.concat(
        Stream.of("apiVersion", "kind")
            .filter(name -> !document.hasNonNull(name))
            .map(name -> field + ".configurationJSONPatches: /" + name + " cannot be removed"),
        in(document, "", ""));
  }

  private Stream<String> in(JsonNode value, String pointer, String place) {
    Optional<ConfigSchema.Type> type = schema.typeAt(place);
    if (type.isEmpty() || value.isNull()) {
      return Stream.empty();
    }
    if (!type.get().takes().test(value)) {
      String found =
          value.isArray()
              ? "a list"
              : value.isObject() ? "a map" : OneLine.of(value.toString(), 40);
      return Stream.of(
          "%s.configurationJSONPatches: %s must be %s, not %s"
              .formatted(field, OneLine.of(pointer, 100), type.get().name(), found));
    }
    if (value.isArray()) {
      return IntStream.range(0, value.size())
          .boxed()
          .flatMap(index -> in(value.get(index), pointer + "/" + index, place + ConfigSchema.ITEM));
    }
    return Streams.stream(value.fieldNames())
        .flatMap(key -> in(value.get(key), pointer + "/" + key, schema.placeOf(place, key)));
  }
}
