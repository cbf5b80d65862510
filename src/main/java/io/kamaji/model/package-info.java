/** Pure code that decides what should exist and what to report. It does no I/O. */
package io.kamaji.model;
