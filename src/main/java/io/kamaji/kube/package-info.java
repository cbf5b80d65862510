/** Helpers for the management cluster's client: its credentials, its errors and CRDs. */
package io.kamaji.kube;
