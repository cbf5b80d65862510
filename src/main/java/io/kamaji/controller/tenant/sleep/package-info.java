/** Watches how tenants are used, and keeps the wakers behind the Services of those that sleep. */
package io.kamaji.controller.tenant.sleep;
