/** The KubeconfigGenerator resource. */
package io.kamaji.api.generator;
