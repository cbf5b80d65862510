/** Small immutable values that the model shares with the code that acts on its decisions. */
package io.kamaji.value;
