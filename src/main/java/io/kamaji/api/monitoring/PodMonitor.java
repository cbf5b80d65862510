package io.kamaji.api.monitoring;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Prometheus operator's PodMonitor, with only the fields that we write. */
@Group("monitoring.coreos.com")
@Version("v1")
@Plural("podmonitors")
public final class PodMonitor extends CustomResource<PodMonitor.Spec, Void> implements Namespaced {
  public record Spec(
      @Nullable LabelSelector selector, @EmptyIfAbsent List<ScrapeEndpoint> podMetricsEndpoints) {}

  public record ScrapeEndpoint(
      String port, String scheme, Tls tlsConfig, @EmptyIfAbsent List<Relabeling> relabelings) {}

  public record Tls(String serverName, Source ca, Source cert, SecretEntry keySecret) {}

  public record Source(SecretEntry secret) {}

  public record SecretEntry(String name, String key) {}

  public record Relabeling(String targetLabel, String replacement) {}
}
