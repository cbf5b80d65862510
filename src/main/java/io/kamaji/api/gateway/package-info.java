/** The parts of the Gateway API's types that the operator reads or writes. */
package io.kamaji.api.gateway;
