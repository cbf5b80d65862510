package io.kamaji.model.tenant;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.pki.Digests;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Renewal;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The key algorithm and the renewal time of a tenant's certificates. It works without a valid spec,
 * because certificates must be renewed even then.
 */
public record KeyPolicy(TenantControlPlane resource) {
  public KeyAlgorithm algorithm() {
    TenantSpec spec = resource.getSpec();
    return spec != null
            && spec.pki() != null
            && spec.pki().keyAlgorithm() == TenantSpec.Algorithm.RSA_2048
        ? KeyAlgorithm.RSA_2048
        : KeyAlgorithm.ECDSA_P256;
  }

  /**
   * Spreads the fleet's renewals over time by a hash of the tenant's name. An adopted tenant's
   * spread starts at its takeover, so that the takeover itself renews nothing.
   */
  public Renewal renewal(Instant now, Duration deadline) {
    String name = resource.getMetadata().getNamespace() + "/" + resource.getMetadata().getName();
    double position = Integer.parseInt(Digests.sha256(name).substring(0, 6), 16) / 0x1p24;
    Instant since = new Adoption(resource).time().orElse(Instant.EPOCH);
    return new Renewal(now, deadline, Optional.of(new Renewal.Early(position, since)));
  }
}
