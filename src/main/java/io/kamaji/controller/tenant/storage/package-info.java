/**
 * The steps that give a tenant a schema, a user and credentials in its DataStores, and that keep
 * its pods off data that they must not serve.
 */
package io.kamaji.controller.tenant.storage;
