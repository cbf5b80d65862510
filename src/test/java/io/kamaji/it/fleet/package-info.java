/** Classes, their waves, add-ons, metrics and credentials that expire. */
package io.kamaji.it.fleet;
