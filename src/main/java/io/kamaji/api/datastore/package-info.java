/** The DataStore resource. */
package io.kamaji.api.datastore;
