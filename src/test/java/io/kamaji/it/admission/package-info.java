/** What the CRDs' schemas and the webhooks accept, default and refuse, and for whom. */
package io.kamaji.it.admission;
