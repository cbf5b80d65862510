/**
 * Reconciles KubeconfigGenerators: issues a kubeconfig for each tenant that one selects, and
 * deletes those that none asks for any more.
 */
package io.kamaji.controller.generator;
