/**
 * Reconciles TenantControlPlanes. {@code TenantPass} lists the phases of one pass, and {@code
 * PassRunner} turns their result into the tenant's status.
 */
package io.kamaji.controller.tenant;
