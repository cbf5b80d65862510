/** The part of the Prometheus operator's API that we write. */
package io.kamaji.api.monitoring;
