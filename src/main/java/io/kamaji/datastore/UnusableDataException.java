package io.kamaji.datastore;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The schema is the tenant's, but no API server may run on it. */
public final class UnusableDataException extends RuntimeException {
  public enum Fault {
    /** The keys that the tenant has had are gone. */
    MISSING,
    /** The keys are not the live ones. */
    COPY,
    /** The tenant is a restored copy, and its original's API server may be running. */
    ORIGINAL_MAY_RUN
  }

  private final Fault fault;
  private final @Nullable String liveIn;

  public UnusableDataException(Fault fault, @Nullable String liveIn) {
    super(fault.name(), null, false, false);
    this.fault = fault;
    this.liveIn = liveIn;
  }

  public Fault fault() {
    return fault;
  }

  /** For a copy, the DataStore that had the live data when it was marked. */
  public Optional<String> liveIn() {
    return Optional.ofNullable(liveIn);
  }
}
