/** Decides how a shared etcd is kept healthy: its space, its tenants' limits and its members. */
package io.kamaji.model.upkeep;
