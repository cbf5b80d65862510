/** Judges a DataStore: its conditions, and whether it can take another tenant. */
package io.kamaji.model.datastore;
