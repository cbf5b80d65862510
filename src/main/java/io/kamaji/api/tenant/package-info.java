/** The TenantControlPlane resource. */
package io.kamaji.api.tenant;
