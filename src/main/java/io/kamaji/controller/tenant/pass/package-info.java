/**
 * What all steps of a pass share: the result that they return, and the means to write a tenant's
 * objects and to wake it.
 */
package io.kamaji.controller.tenant.pass;
