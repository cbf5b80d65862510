/** Upgrades from a stand-in for Kamaji's release, and manifests as Kamaji's users write them. */
package io.kamaji.e2e.takeover;
