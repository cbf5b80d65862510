/** The rules on claims that all drivers share: who may serve, take over or destroy a schema. */
package io.kamaji.datastore.claim;
