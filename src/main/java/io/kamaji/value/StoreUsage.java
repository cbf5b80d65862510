package io.kamaji.value;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** How much a tenant keeps in its store. */
public record StoreUsage(
    @JsonPropertyDescription("Number of live keys.") long keys,
    @JsonPropertyDescription("Size of their values in bytes, without history or indexes.")
        long bytes) {}
