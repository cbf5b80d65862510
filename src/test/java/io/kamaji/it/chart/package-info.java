/** What the Helm charts render and refuse, and the etcd that they bring or take over. */
package io.kamaji.it.chart;
