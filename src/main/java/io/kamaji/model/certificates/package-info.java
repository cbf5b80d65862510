/** A tenant's CAs, service-account key, leaf certificates and kubeconfigs, and their rotation. */
package io.kamaji.model.certificates;
