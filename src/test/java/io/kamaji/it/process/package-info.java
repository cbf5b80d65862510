/**
 * The operator as a process: its start, replicas and logs, and inputs that are too large or
 * unreadable.
 */
package io.kamaji.it.process;
