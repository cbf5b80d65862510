/** The two proxies that carry pods' connections to an API server behind a shared address. */
package io.kamaji.model.tunnel;
