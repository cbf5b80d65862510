/** Reads from a tenant's Deployment and pods how far a rollout has come, and why it is stuck. */
package io.kamaji.model.rollout;
