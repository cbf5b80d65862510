/** What the operator needs of any store: the interface of a driver, claims, and stored keys. */
package io.kamaji.datastore;
