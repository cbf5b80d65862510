/** The API server, the operator's process, and the clients and manifests that the tests share. */
package io.kamaji.it.support;
