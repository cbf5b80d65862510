/** Copies a tenant's keys into a store and verifies them, for a migration or a restore. */
package io.kamaji.datastore.transfer;
