/** The entry point of the executable, and what its native build needs to know. */
package io.kamaji.cli;
