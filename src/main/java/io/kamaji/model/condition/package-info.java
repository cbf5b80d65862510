/** Verdicts, the conditions made from them, and the exceptions that report a wait or a fault. */
package io.kamaji.model.condition;
