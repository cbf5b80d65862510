/**
 * Deletes a tenant: decides whether its data is removed or retained, and releases its finalizers
 * afterwards.
 */
package io.kamaji.controller.tenant.deletion;
