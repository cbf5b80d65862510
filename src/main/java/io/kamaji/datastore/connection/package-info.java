/** Turns DataStores into open drivers, and finds the stores that share a CA. */
package io.kamaji.datastore.connection;
