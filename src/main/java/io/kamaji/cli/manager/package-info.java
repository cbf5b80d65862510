/**
 * The long-running commands, such as {@code kamaji manager}: their flags, and the order in which
 * they start and stop.
 */
package io.kamaji.cli.manager;
