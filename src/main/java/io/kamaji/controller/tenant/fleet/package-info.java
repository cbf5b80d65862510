/** The steps that a tenant's class brings: its binding, add-ons, backups and metrics. */
package io.kamaji.controller.tenant.fleet;
