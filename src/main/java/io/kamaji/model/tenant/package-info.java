/** A tenant as the rest of the model sees it: its version, networks, Secrets and storage state. */
package io.kamaji.model.tenant;
