/**
 * Reads and writes JSON and YAML within the limits of the native image, and keeps one unreadable
 * resource from stopping a watch.
 */
package io.kamaji.json;
