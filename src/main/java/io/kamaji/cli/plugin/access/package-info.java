/** The commands that hand out, list and revoke credentials for a tenant. */
package io.kamaji.cli.plugin.access;
