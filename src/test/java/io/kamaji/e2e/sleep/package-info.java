/** Tenants that sleep, the wakers that wake them, and autoscaling. */
package io.kamaji.e2e.sleep;
