package io.kamaji.value;

import java.util.List;
import java.util.Optional;

/**
 * The health that a reachable store reports.
 *
 * @param faults one sentence for each endpoint that did not answer
 * @param weakVersions the members' versions in which one tenant can reach another's keys
 * @param alarms what the store itself warns of, such as etcd's NOSPACE
 * @param hasTenantKey false if the only client key that a tenant could get is an administrator's
 * @param lackOfRoom a sentence, if a limit on its size has been reached
 * @param tooOld a sentence, if its version cannot hold a new tenant
 */
public record StoreHealth(
    List<String> faults,
    boolean authEnabled,
    List<String> weakVersions,
    List<String> alarms,
    boolean hasTenantKey,
    Optional<String> lackOfRoom,
    Optional<String> tooOld) {}
