/** Turns the manifests of users' add-ons into objects, and their outcome into a condition. */
package io.kamaji.model.addon;
