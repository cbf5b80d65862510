/**
 * What several controllers need to know about a tenant: its mode, its Cluster API owners, why it is
 * being deleted, and whether a restore is writing to it.
 */
package io.kamaji.controller.shared.tenant;
