package io.kamaji.value;

/** A node of a tenant, with the version that its kubelet reports. */
public record Worker(String name, String version) {}
