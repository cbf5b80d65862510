/** An add-on's objects, on their way from its manifests into a tenant. */
package io.kamaji.value.addon;
