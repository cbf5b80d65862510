/** Keys, certificates and kubeconfigs of running tenants, and their rotation under load. */
package io.kamaji.e2e.certificates;
