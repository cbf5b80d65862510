/** Operations that are interrupted by a crash or a lost answer, or that overlap one another. */
package io.kamaji.it.accidents;
