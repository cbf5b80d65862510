/** Which deletions destroy a tenant's data and which keep it, under a real garbage collector. */
package io.kamaji.it.deletion;
