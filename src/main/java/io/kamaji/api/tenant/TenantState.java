package io.kamaji.api.tenant;

/** The one-word summary of a tenant, named as on the wire. */
public enum TenantState {
  Unknown,
  Provisioning,
  CertificateAuthorityRotating,
  Upgrading,
  Updating,
  Migrating,
  Ready,
  NotReady,
  Sleeping,
  WriteLimited
}
