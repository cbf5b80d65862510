/** The commands sleep and wake. */
package io.kamaji.cli.plugin.sleep;
