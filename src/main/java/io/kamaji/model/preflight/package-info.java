/** Finds settings with which Kubernetes would not start. Only admission refuses them. */
package io.kamaji.model.preflight;
