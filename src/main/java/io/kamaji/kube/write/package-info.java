/**
 * Writes to the management cluster. Each is skipped if it would change nothing, and none can
 * replace a key by accident.
 */
package io.kamaji.kube.write;
