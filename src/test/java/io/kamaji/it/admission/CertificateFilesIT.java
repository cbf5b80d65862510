package io.kamaji.it.admission;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.pki.Credential;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A webhook certificate that someone else issues, such as cert-manager. */
class CertificateFilesIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  @Test
  void servesTheFilesAndFollowsTheirChanges() throws IOException {
    Credential ca = Certificates.issuer().authority("outside");
    Credential first = Certificates.loopbackServer(ca);
    Credential second = Certificates.loopbackServer(ca);
    Path folder = TestHost.folder();
    write(folder, first);

    OperatorProcess operator =
        SANDBOX.start(
            "--webhook-cert-dir=" + folder,
            "--webhook-ca-path=" + TestHost.file(ca.certificatePem()));
    Webhooks.register(operator, SANDBOX.tenants);

    assertThat(Certificates.servedAt(operator.webhook, ca)).isEqualTo(first.certificate());
    assertThat(Webhooks.authorities()).containsOnly(ca.certificate());
    assertThat(SANDBOX.secrets.names()).isEmpty();

    write(folder, second);

    eventually(
        () ->
            assertThat(Certificates.servedAt(operator.webhook, ca))
                .isEqualTo(second.certificate()));
    SANDBOX.tenants.tryCreate(Manifests.tenant("good")).accepted();
  }

  private static void write(Path folder, Credential credential) throws IOException {
    Files.writeString(folder.resolve("tls.crt"), credential.certificatePem());
    Files.writeString(folder.resolve("tls.key"), credential.keyPem());
  }
}
