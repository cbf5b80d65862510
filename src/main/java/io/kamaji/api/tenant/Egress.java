package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a tenant's pods may connect to. */
public record Egress(
    @JsonPropertyDescription(
            "Whether the policy has egress rules. Left out, a new tenant gets them, and one that"
                + " has run stays as it is.")
        @Nullable Boolean enabled,
    @JsonPropertyDescription(
            "Further destinations inside the management cluster, such as workers or an OIDC issuer."
                + " An entry turns the rules on.")
        @EmptyIfAbsent
        List<Peer> peers) {

  /** On a tenant that has had egress rules, so that it keeps them through a restore or a move. */
  public static final String ANNOTATION = "kamaji.clastix.io/egress-restricted";

  public record Peer(
      @JsonPropertyDescription("A range of addresses. On Cilium it matches neither pods nor nodes.")
          @Nullable String cidr,
      @JsonPropertyDescription("The pods of this namespace. Not together with cidr.")
          @Nullable String namespace,
      @JsonPropertyDescription("Only those of its pods that have these labels.") @EmptyIfAbsent
          Map<String, String> podLabels,
      @JsonPropertyDescription(
              "TCP ports of the pods or addresses; empty means all. Alone, they are open at every"
                  + " address.")
          @EmptyIfAbsent
          List<Integer> ports) {}
}
