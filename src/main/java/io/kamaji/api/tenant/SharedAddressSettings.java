package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** The section that puts a tenant behind an address and a port which it shares with others. */
public record SharedAddressSettings(
    @JsonPropertyDescription(
            "The IP address that the agent takes on each node, outside every range in use."
                + " Defaults to 240.0.0.10, or fd6b:616d:616a::10 for IPv6.")
        @Size(max = 45)
        @Nullable String agentAddress,
    @JsonPropertyDescription("The port at which the agent listens there. Defaults to 6443.")
        @Min(1024)
        @Max(65535)
        @Nullable Integer agentPort,
    @JsonPropertyDescription(
            "The agent's image, with HAProxy and the command ip. Defaults to the operator's"
                + " choice.")
        @Size(max = 512)
        @Nullable String agentImage) {
  public static final String DESCRIPTION =
      "Brings every client, pods and konnectivity included, through one port of a Gateway or an"
          + " Ingress. Without a gateway or an ingress of its own, the tenant gets a name at the"
          + " operator's Gateway.";
}
