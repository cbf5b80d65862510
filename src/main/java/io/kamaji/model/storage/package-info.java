/**
 * The Secrets and records that tie a tenant to its data: credentials, encryption keys, key layout,
 * quota and retained data.
 */
package io.kamaji.model.storage;
