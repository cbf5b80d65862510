/**
 * The steps that issue a tenant's certificates and apply its Deployment, its NetworkPolicy and the
 * objects inside it.
 */
package io.kamaji.controller.tenant.step;
