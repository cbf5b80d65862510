/**
 * The operations that take many passes: a migration between DataStores, the hold for a restore, and
 * the rotations of the CA, the service-account key and the encryption key.
 */
package io.kamaji.controller.tenant.operation;
