/** The plugin's commands for backups, restores and archives. */
package io.kamaji.cli.plugin.backup;
