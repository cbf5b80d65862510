/**
 * Tests that run the operator as a process against a real API server and real stores, all on
 * loopback. There is no kubelet, so a test writes the status that a pod would have. {@code hack/it}
 * runs them.
 */
package io.kamaji.it;
