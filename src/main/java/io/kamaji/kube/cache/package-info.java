/**
 * Informer caches of the management cluster, bounded in memory, which also show the operator's own
 * writes.
 */
package io.kamaji.kube.cache;
