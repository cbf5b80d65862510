package io.kamaji.config;

/** The checked flags of a waker. */
public record WakerSettings(
    String namespace, int connections, int connectionsPerTenant, int concurrentWakes) {}
