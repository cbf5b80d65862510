/** Prometheus metrics. Gauges are computed from the caches at each scrape. */
package io.kamaji.metrics;
