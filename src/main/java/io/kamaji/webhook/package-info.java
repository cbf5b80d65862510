/**
 * The admission webhook: its HTTPS server and certificate, and the checks that need the cluster.
 * The pure rules are in {@code model}.
 */
package io.kamaji.webhook;
