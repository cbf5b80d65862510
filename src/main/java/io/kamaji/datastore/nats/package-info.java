/** The driver for NATS JetStream, where the one tenant has a bucket in kine's format. */
package io.kamaji.datastore.nats;
