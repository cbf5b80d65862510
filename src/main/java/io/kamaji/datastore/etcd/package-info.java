/** The driver for etcd, where a tenant has a key prefix, a role and a user. */
package io.kamaji.datastore.etcd;
