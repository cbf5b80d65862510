/** Works out why a tenant or a control plane is being deleted, and so whether its data stays. */
package io.kamaji.model.deletion;
