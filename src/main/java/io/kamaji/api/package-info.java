/**
 * Wire names: the annotations, labels and finalizers that users, Kamaji and other tools rely on.
 * The subpackages hold the resource types, from which the CRDs are generated.
 */
package io.kamaji.api;
