/** Decides when a tenant sleeps and wakes, and renders what leads its clients to a waker. */
package io.kamaji.model.sleep;
