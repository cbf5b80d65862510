/**
 * Runs controllers on the Java Operator SDK, with one retry policy, one mapping of errors and one
 * set of metrics, and runs the work that must not block a pass. It knows no resource kind.
 */
package io.kamaji.runtime;
