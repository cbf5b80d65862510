/** Backups, schedules and restores, against a real S3 server. */
package io.kamaji.it.backup;
