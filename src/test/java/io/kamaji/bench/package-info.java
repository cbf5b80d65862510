/**
 * The scenarios of {@code hack/bench}. They print figures and assert none. {@link
 * io.kamaji.bench.Benchmarks} lists them.
 */
package io.kamaji.bench;
