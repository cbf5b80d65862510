/** The rules and defaults for a tenant's spec, which admission and each pass both apply. */
package io.kamaji.model.validation;
