/**
 * The Cluster API control plane provider: keeps a tenant, here or in a remote cluster, for each
 * KamajiControlPlane, and decides whether this process is the one to do so.
 */
package io.kamaji.controller.capi;
