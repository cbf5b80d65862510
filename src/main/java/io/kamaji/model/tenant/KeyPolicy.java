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
 * Which keys a tenant's certificates get, and when. It needs no valid spec, as they expire anyway.
 */
public record KeyPolicy(TenantControlPlane resource) {
  public KeyAlgorithm algorithm() {
    return Optional.ofNullable(resource.getSpec())
            .map(TenantSpec::pki)
            .filter(pki -> pki.keyAlgorithm() == TenantSpec.Algorithm.RSA_2048)
            .isPresent()
        ? KeyAlgorithm.RSA_2048
        : KeyAlgorithm.ECDSA_P256;
  }

  /** A takeover renews nothing: it starts the leaves' way to their deadline afresh. */
  public Renewal renewal(Instant now, Duration deadline) {
    String name = resource.getMetadata().getNamespace() + "/" + resource.getMetadata().getName();
    double position = Integer.parseInt(Digests.sha256(name).substring(0, 6), 16) / 0x1p24;
    return new Renewal(
        now,
        deadline,
        Optional.of(
            new Renewal.Early(position, new Adoption(resource).time().orElse(Instant.EPOCH))));
  }
}
