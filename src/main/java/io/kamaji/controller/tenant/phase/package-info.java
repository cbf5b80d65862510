/**
 * The phases of a pass over a tenant. Each puts a few steps in order, and most decide one condition
 * of the tenant's status.
 */
package io.kamaji.controller.tenant.phase;
