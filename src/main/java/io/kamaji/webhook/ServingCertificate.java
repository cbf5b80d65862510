package io.kamaji.webhook;

import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.OperatorSecrets;
import io.kamaji.model.certificates.Authority;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Profile;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The webhook's certificate: from the files in the certificate folder if there are any, else issued
 * by the operator and kept in a Secret.
 */
@Singleton
record ServingCertificate(OperatorSecrets secrets, Settings settings) {
  static final String COMPONENT = "webhook";

  /**
   * A certificate to serve.
   *
   * @param authority the CA that the API server should trust; may be empty for files
   */
  record Served(String chain, Credential credential, String authority) {}

  Served current() {
    Path folder = settings.webhook().certificateFolder();
    if (Files.exists(folder.resolve("tls.crt"))) {
      Path authority = settings.webhook().authorityFile();
      String chain = read(folder.resolve("tls.crt"));
      return new Served(
          chain,
          Credential.parse(chain, read(folder.resolve("tls.key"))),
          Files.exists(authority) ? read(authority) : "");
    }
    String service = settings.webhook().serviceName() + "." + settings.namespace() + ".svc";
    Profile profile =
        Profile.server(
            "kamaji-webhook",
            List.of(service, service + ".cluster.local", "localhost", "127.0.0.1"));
    SecretData data =
        secrets.ensure(
            settings.webhook().secretName(),
            COMPONENT,
            (stored, rotate) -> {
              SecretData withCa = secrets.withAuthority(stored, "ca", "kamaji-webhook-ca");
              return secrets
                  .leaves()
                  .certificate("tls", profile, Authority.of(withCa, "ca").signer())
                  .next(withCa, rotate);
            });
    return new Served(
        data.text("tls.crt"), Authority.of(data, "tls").signer(), data.text("ca.crt"));
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file, e);
    }
  }
}
