/** The subcommands of {@code kubectl kamaji rotate}. */
package io.kamaji.cli.plugin.rotate;
