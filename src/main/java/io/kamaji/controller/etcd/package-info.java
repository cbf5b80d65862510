/**
 * Keeps the certificates of the chart's etcd, be it a new one or one adopted from Kamaji's chart.
 */
package io.kamaji.controller.etcd;
