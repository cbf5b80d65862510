/** Renders a tenant's NetworkPolicy. */
package io.kamaji.model.network;
