/**
 * Reconciles TenantBackups, their schedules, BackupLocations and ArchiveListings, and holds what
 * restores share with them.
 */
package io.kamaji.controller.backup;
