/** The installed operator: its chart, upgrades, failover, metrics and kubectl plugin. */
package io.kamaji.e2e.operator;
