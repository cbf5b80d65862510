/** KubeconfigGenerators and the Secrets that they produce. */
package io.kamaji.it.generator;
