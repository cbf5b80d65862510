package io.kamaji.api.gateway;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A Gateway, or one of its listeners, as the Gateway API names it. */
public record ParentReference(
    @JsonPropertyDescription("API group of the parent.")
        @Default("gateway.networking.k8s.io")
        @Size(max = 253)
        @Pattern("^$|^" + DNS_NAME + "$")
        String group,
    @JsonPropertyDescription("Kind of the parent.")
        @Default("Gateway")
        @Size(min = 1, max = 63)
        @Pattern("^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$")
        String kind,
    @JsonPropertyDescription("Namespace of the parent. Defaults to the tenant's.")
        @Size(min = 1, max = 63)
        @Pattern("^" + DNS_LABEL + "$")
        @Nullable String namespace,
    @JsonPropertyDescription("Name of the parent.") @Required @Size(min = 1, max = 253) String name,
    @JsonPropertyDescription("Name of the listener.")
        @Size(min = 1, max = 253)
        @Pattern("^" + DNS_NAME + "$")
        @Nullable String sectionName,
    @JsonPropertyDescription("Port of the listener.") @Min(1) @Max(65535) @Nullable Integer port) {
  static final String DNS_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  public static final String DNS_NAME = DNS_LABEL + "(\\." + DNS_LABEL + ")*";
}
