/** Each datastore driver against its real server, without an operator. */
package io.kamaji.it.driver;
