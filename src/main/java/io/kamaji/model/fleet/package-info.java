/**
 * Classes of tenants: who may have one, what a change may do, and the waves in which it spreads.
 */
package io.kamaji.model.fleet;
