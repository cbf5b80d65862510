/**
 * Caches that are filled when they are first needed, among them those of kinds whose CRDs may come
 * late or go again.
 */
package io.kamaji.kube.ondemand;
