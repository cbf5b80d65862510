/**
 * Bounds on untrusted input: a shared budget of bytes, the parsed size of JSON, and text made safe
 * for one line.
 */
package io.kamaji.limit;
