package io.kamaji.value;

import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * What the members of an etcd report about their size at one moment.
 *
 * @param members those that answered, of which there is at least one
 * @param complete whether every voting member is among them
 * @param full whether etcd has raised the alarm NOSPACE
 */
public record SpaceSample(List<Member> members, boolean complete, boolean full) {

  /** The sizes are in bytes. */
  public record Member(
      HostPort address,
      boolean leader,
      long size,
      long inUse,
      Optional<Long> quota,
      long revision) {

    /** What a defragmentation would give back. */
    public long free() {
      return size - inUse;
    }
  }

  public long size() {
    return largest(Member::size);
  }

  public long inUse() {
    return largest(Member::inUse);
  }

  public long revision() {
    return largest(Member::revision);
  }

  /** The lowest quota, since any member's alarm stops the writes of all. */
  public Optional<Long> quota() {
    return members.stream().flatMap(member -> member.quota().stream()).min(Long::compare);
  }

  /** Whether these bytes are at least that share of the quota. False if the quota is unknown. */
  public boolean reaches(long bytes, int percent) {
    return quota().filter(quota -> bytes >= quota / 100 * percent).isPresent();
  }

  private long largest(ToLongFunction<Member> figure) {
    return members.stream().mapToLong(figure).max().orElseThrow();
  }
}
