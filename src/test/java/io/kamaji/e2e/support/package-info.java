/**
 * Access to the local cluster, its tenants and its workers, for the journeys and the benchmarks.
 */
package io.kamaji.e2e.support;
