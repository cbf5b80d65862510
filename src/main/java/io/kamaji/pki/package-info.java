/**
 * Keys, certificates and PEM, and the decision to keep or renew a certificate. Nothing here talks
 * to Kubernetes.
 */
package io.kamaji.pki;
