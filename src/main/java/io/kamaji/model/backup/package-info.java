/** Decides what a backup holds, when a schedule makes one, and what a restore may do with it. */
package io.kamaji.model.backup;
