/**
 * Where controllers and the webhook get new keys, and the Secrets that the operator keeps for
 * itself.
 */
package io.kamaji.controller.shared.keys;
