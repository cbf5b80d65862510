package io.kamaji.value;

/** A tenant's schema and user in a store. */
public record StoreNames(String schema, String user) {}
