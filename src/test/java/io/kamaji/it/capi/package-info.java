/**
 * The Cluster API provider. The tests play Cluster API's managers, with stand-ins for their CRDs.
 */
package io.kamaji.it.capi;
