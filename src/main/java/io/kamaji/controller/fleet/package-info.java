/** The controller of TenantClasses, which runs their waves. */
package io.kamaji.controller.fleet;
