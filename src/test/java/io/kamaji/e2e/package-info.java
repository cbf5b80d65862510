/**
 * Journeys on the local cluster, with real pods and workers. They use the operator as the chart
 * installs it, through the tools that a user has. {@code hack/test} runs them.
 */
package io.kamaji.e2e;
