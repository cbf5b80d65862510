package io.kamaji.api.datastore;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

/** A tenant that is fenced, was fenced lately, or stores more than the ceiling. */
public record Restriction(
    @JsonPropertyDescription("The tenant, as NAMESPACE/NAME.") @Required String tenant,
    @JsonPropertyDescription("Its schema.") @Required String schema,
    @JsonPropertyDescription("The limit that it has met.") @Required Reason reason,
    @JsonPropertyDescription("Whether the store refuses its writes now.") boolean fenced,
    @JsonPropertyDescription("When it met the limit.") @Required String since,
    @JsonPropertyDescription("When its last fence ends, or ended.") @Required String until,
    @JsonPropertyDescription("Its fences in a row. Each lasts twice as long as the one before.")
        int fences,
    @JsonPropertyDescription("The bytes that it stored, from which further growth is counted.")
        long bytes) {

  public enum Reason {
    WriteRate,
    Size,
    StoreInDanger
  }

  public Restriction lifted(int countedFences, long stored) {
    return new Restriction(tenant, schema, reason, false, since, until, countedFences, stored);
  }
}
