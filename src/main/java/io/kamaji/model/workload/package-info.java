/** Renders the Deployment that runs a tenant's control plane. */
package io.kamaji.model.workload;
