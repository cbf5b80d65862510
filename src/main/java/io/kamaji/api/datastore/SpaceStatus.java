package io.kamaji.api.datastore;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The size of an etcd, as its fullest member reports it. */
public record SpaceStatus(
    @JsonPropertyDescription("Bytes of the database file. etcd compares this with its quota.")
        long size,
    @JsonPropertyDescription("Bytes of it that hold live keys and their history.") long inUse,
    @JsonPropertyDescription("etcd's quota in bytes, if it is known.") @Nullable Long quota,
    @JsonPropertyDescription("etcd's revision.") long revision) {}
