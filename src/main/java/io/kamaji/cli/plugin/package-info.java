/**
 * {@code kubectl kamaji}. Its commands only read and write resources, with the user's own rights;
 * the operator does the work.
 */
package io.kamaji.cli.plugin;
