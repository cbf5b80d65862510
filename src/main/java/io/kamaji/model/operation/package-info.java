/** Decides which long operations a tenant allows now, and how migrations and upgrades go on. */
package io.kamaji.model.operation;
