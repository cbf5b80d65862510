/** The operator's checked flags, and the version of this build. */
package io.kamaji.config;
