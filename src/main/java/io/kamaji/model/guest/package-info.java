/** Renders the objects inside a tenant: what kubeadm needs, the add-ons and the write limits. */
package io.kamaji.model.guest;
