/** The TenantClass resource. */
package io.kamaji.api.fleet;
