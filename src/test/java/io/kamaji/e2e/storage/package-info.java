/** Running tenants on each kind of store: isolation, encryption, quotas and migration. */
package io.kamaji.e2e.storage;
