/** How clients reach a tenant's API server: its Service, routes and advertised address. */
package io.kamaji.model.exposure;
