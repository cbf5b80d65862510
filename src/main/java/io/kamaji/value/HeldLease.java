package io.kamaji.value;

import java.time.Instant;

/** A leader election's Lease inside a tenant. */
public record HeldLease(String name, String holder, Instant renewed, String resourceVersion) {}
