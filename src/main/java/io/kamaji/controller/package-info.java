/**
 * One folder for each kind of resource, holding its reconciler and the order of its steps. The
 * controllers reach each other only through the API server, and {@code shared} holds what several
 * of them use.
 */
package io.kamaji.controller;
