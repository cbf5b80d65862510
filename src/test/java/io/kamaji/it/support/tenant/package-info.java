/** Tenants for the tests, and stand-ins for what would run beside a tenant on a real cluster. */
package io.kamaji.it.support.tenant;
