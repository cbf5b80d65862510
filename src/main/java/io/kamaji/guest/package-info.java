/** Calls tenants' own API servers, to keep the objects inside repaired and for one-off work. */
package io.kamaji.guest;
