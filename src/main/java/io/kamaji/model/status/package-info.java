/** Turns what a pass has found into a tenant's status. */
package io.kamaji.model.status;
