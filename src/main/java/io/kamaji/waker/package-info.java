/**
 * Takes the connections of sleeping tenants, wakes them, and joins each client to an API server.
 */
package io.kamaji.waker;
