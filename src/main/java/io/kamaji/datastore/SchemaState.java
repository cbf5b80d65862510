package io.kamaji.datastore;

import java.util.Optional;

/**
 * What a store shows of a schema, apart from its claim.
 *
 * @param fenced whether the user may read and not write, as a move leaves its source
 * @param lockedOut whether the user is as {@link Driver#retain} leaves it. On NATS that is fenced.
 * @param clusterId empty if there is no Namespace kube-system; see {@link ClusterId}
 */
public record SchemaState(
    boolean fenced, boolean lockedOut, boolean holdsData, Optional<String> clusterId) {}
