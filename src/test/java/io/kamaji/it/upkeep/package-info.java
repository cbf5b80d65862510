/** The space of a shared etcd, its tenants' ceiling, and the draining of a store. */
package io.kamaji.it.upkeep;
