/** Says which fields of a spec need a right in the management cluster, and which right. */
package io.kamaji.model.rights;
