/** The KamajiControlPlane resource, and the parts of Cluster API's own types that are read. */
package io.kamaji.api.capi;
