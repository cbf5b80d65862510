/** A tenant's keys and certificates: how they are issued, renewed and rotated. */
package io.kamaji.it.certificates;
