/** DataStores and the tenants on them: placement, claims, migration, outages and lost data. */
package io.kamaji.it.storage;
