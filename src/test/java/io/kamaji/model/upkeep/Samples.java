package io.kamaji.model.upkeep;

import io.kamaji.value.HostPort;
import io.kamaji.value.SpaceSample;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Samples of an etcd whose quota is 1000 MiB. */
final class Samples {

  static final long MIB = 1 << 20;
  static final HostPort LEADER = new HostPort("leader", 1);
  static final HostPort FOLLOWER = new HostPort("follower", 1);

  private Samples() {}

  static SpaceSample of(long sizeMib, long inUseMib) {
    Function<HostPort, SpaceSample.Member> member =
        address ->
            new SpaceSample.Member(
                address,
                address.equals(LEADER),
                sizeMib * MIB,
                inUseMib * MIB,
                Optional.of(1000 * MIB),
                7);
    return new SpaceSample(List.of(member.apply(LEADER), member.apply(FOLLOWER)), true, false);
  }

  static SpaceSample full(long sizeMib) {
    return new SpaceSample(of(sizeMib, sizeMib).members(), true, true);
  }
}
