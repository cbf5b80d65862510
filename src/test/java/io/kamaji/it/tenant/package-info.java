/** The objects that a TenantControlPlane's spec yields, and how they follow its edits. */
package io.kamaji.it.tenant;
