/** Derives a KamajiControlPlane's tenant, Secrets and status, for Cluster API. */
package io.kamaji.model.capi;
