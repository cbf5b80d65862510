package io.kamaji.value;

import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Pem;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The two forms in which a Secret holds certificates that expire and are renewed. */
public enum CertificateFormat {
  X509,
  KUBECONFIG;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The earliest expiry among the Secret's certificates; empty if one cannot be read. */
  public Optional<Instant> expiry(SecretData data) {
    return certificates(data).stream()
        .map(certificate -> certificate.getNotAfter().toInstant())
        .min(Comparator.naturalOrder());
  }

  /** The certificates in the Secret; empty if any of them cannot be read. */
  public List<X509Certificate> certificates(SecretData data) {
    Stream<String> keys = data.encoded().keySet().stream();
    Stream<String> certificates =
        this == X509
            ? keys.filter(key -> key.endsWith(".crt")).map(data::text)
            : keys.map(
                key -> Kubeconfig.parse(data.text(key)).map(Kubeconfig::certificate).orElse(""));
    try {
      return certificates.flatMap(text -> Pem.certificates(text).stream()).toList();
    } catch (InvalidPemException e) {
      return List.of();
    }
  }
}
