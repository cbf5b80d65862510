/**
 * Questions about DataStores that admission and several controllers must answer in the same way.
 */
package io.kamaji.controller.shared.store;
