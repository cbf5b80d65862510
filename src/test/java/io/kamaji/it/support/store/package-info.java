/** Real store servers for the tests, ways to look into them, and proxies that inject faults. */
package io.kamaji.it.support.store;
