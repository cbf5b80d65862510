/** Running tenants that come back from a backup, and the runbook for recovery. */
package io.kamaji.e2e.backup;
