/**
 * Reconciles TenantRestores: verifies an archive, stops the tenant, replaces its data and keys, and
 * starts it again.
 */
package io.kamaji.controller.backup.restore;
