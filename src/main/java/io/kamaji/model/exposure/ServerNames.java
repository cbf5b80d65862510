package io.kamaji.model.exposure;

import io.kamaji.api.Annotations;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.ClientKind;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The TLS server names by which a waker tells a tenant's clients apart. They are never looked up in
 * DNS. Only a tenant that may sleep has them in its kubeconfigs.
 */
public record ServerNames(Tenant tenant) {
  /** For a client that dials the published address. An Ingress or a Gateway routes by this name. */
  public Optional<String> outside(ClientKind kind) {
    return tenant.sleep().settings().map(unused -> kind.nameFor(publishedHost()));
  }

  /** For a client that dials the Service. */
  public Optional<String> inside(ClientKind kind) {
    return tenant.sleep().settings().map(unused -> kind.nameFor(tenant.serviceAddress().host()));
  }

  /** Whether kubeconfigs may have been handed out with these names. */
  public boolean areIssued() {
    return Annotations.isTrue(tenant.resource(), Annotations.SERVER_NAMES);
  }

  Stream<String> routed() {
    return served(publishedHost());
  }

  Stream<String> all() {
    return Stream.concat(routed(), served(tenant.serviceAddress().host()));
  }

  /** The names outlast {@code spec.sleep}, so that removing it breaks no kubeconfig. */
  private Stream<String> served(String host) {
    return Stream.of(ClientKind.PERSON, ClientKind.BACKGROUND)
        .filter(unused -> tenant.sleep().isEnabled() || areIssued())
        .map(kind -> kind.nameFor(host));
  }

  private String publishedHost() {
    return Endpoint.hostname(tenant).orElse(tenant.serviceAddress()).host();
  }
}
