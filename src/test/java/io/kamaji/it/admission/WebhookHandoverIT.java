package io.kamaji.it.admission;

import static io.kamaji.it.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.Webhooks;
import io.kamaji.pki.Credential;
import java.security.cert.X509Certificate;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The webhooks' CA bundle while Kamaji's pod and ours both run. */
class WebhookHandoverIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private final Credential theirs = Certificates.issuer().authority("cert-manager");

  @Test
  void anotherCaStaysUntilWeLeadAndForAsLongAsItIsInjected() {
    SANDBOX.leases.create(Manifests.foreignLease("kamaji.clastix.io", "the-go-operator"));
    Webhooks.register(SANDBOX.start(), SANDBOX.tenants);
    X509Certificate ours =
        Certificates.in(SANDBOX.secret("kamaji-webhook-certificate"), "ca").certificate();

    inject("validating", "{}");
    eventually(
        () -> assertThat(Webhooks.authorities()).containsExactly(ours, theirs.certificate(), ours));

    SANDBOX.leases.delete("kamaji.clastix.io");
    eventually(() -> assertThat(Webhooks.authorities()).containsExactly(ours, ours));

    // The validating one comes last in a pass, so its repair shows that the other was passed over.
    inject("mutating", "{cert-manager.io/inject-ca-from: kamaji-system/kamaji-serving-cert}");
    inject("validating", "{}");
    eventually(
        () -> assertThat(Webhooks.authorities()).containsExactly(theirs.certificate(), ours));
  }

  private void inject(String kind, String annotations) {
    String bundle = Base64.getEncoder().encodeToString(theirs.certificatePem().getBytes(UTF_8));
    Webhooks.configurations(kind)
        .patch(
            Webhooks.name(kind),
            """
            - {op: add, path: /metadata/annotations, value: %s}
            - {op: add, path: /webhooks/0/clientConfig/caBundle, value: %s}
            """
                .formatted(annotations, bundle));
  }
}
