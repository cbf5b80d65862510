/**
 * The provider under Cluster API's real managers and clusterctl. Only the infrastructure providers
 * are stand-ins.
 */
package io.kamaji.e2e.capi;
