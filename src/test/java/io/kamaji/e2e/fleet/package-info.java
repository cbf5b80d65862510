/** Tenants that get their settings from a class. */
package io.kamaji.e2e.fleet;
