/** The resources for backups and restores, and the manifest inside an archive. */
package io.kamaji.api.backup;
