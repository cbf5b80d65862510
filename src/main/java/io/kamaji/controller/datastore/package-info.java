/**
 * Reconciles DataStores: validates and probes each, and holds its deletion while tenants use it.
 */
package io.kamaji.controller.datastore;
