package io.kamaji.datastore;

import io.kamaji.value.HostPort;
import io.kamaji.value.SpaceSample;
import io.kamaji.value.StoreNames;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The space that all tenants of a store share, and the means to keep it free. Every method blocks,
 * can be repeated, and throws {@link StoreException}.
 */
public interface SharedSpace extends AutoCloseable {

  SpaceSample sample();

  /** One sentence for each member that is no full member yet, or fails a linearizable read. */
  List<String> memberFaults();

  /** Drops the history up to this revision. */
  void compact(long revision);

  /** Shrinks one member's file. The member answers no read or write meanwhile. */
  void defragment(HostPort member);

  /** Lets the store take writes again after it was full. */
  void clearAlarm();

  /** Counts the bytes that are written after this revision, until the meter is closed. */
  WriteMeter meterWrites(long revision);

  /** The schemas that {@link #fence} has closed. */
  Set<String> fencedSchemas();

  /**
   * Makes the store refuse the tenant's writes. This is independent of a migration's fence, and
   * provisioning does not undo it.
   */
  void fence(StoreNames names);

  void lift(StoreNames names);

  @Override
  void close();

  interface WriteMeter extends AutoCloseable {

    /** The bytes written to each schema since the last call. */
    Map<String, Long> take();

    /** False once the store has ended the count, or the connection is lost. */
    boolean isRunning();

    @Override
    void close();
  }
}
