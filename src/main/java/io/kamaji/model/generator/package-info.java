/** Decides which tenants a KubeconfigGenerator serves, and what each of its Secrets holds. */
package io.kamaji.model.generator;
