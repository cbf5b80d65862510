/** The chart's etcd under a greedy tenant, the loss of volumes, growth, a drain and a soak. */
package io.kamaji.e2e.etcd;
