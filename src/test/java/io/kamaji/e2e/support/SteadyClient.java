package io.kamaji.e2e.support;

import static io.kamaji.e2e.support.LocalCluster.eventually;

import io.kamaji.pki.Pem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Writes to a tenant ten times a second over a kept connection, and never retries. */
public final class SteadyClient implements AutoCloseable {
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private volatile HttpClient http;
  private final HttpRequest.Builder request;
  private final List<String> failuresInARow = new ArrayList<>();
  private List<String> longestOutage = List.of();
  private int successes;
  private Certificate served;

  public SteadyClient(Tenant tenant, String ca) throws GeneralSecurityException, IOException {
    Kubectl inside = tenant.inside();
    inside.run("create", "configmap", "pulse");
    inside.run("create", "serviceaccount", "pulse");
    inside.run("create", "role", "pulse", "--verb=patch", "--resource=configmaps");
    inside.run("create", "rolebinding", "pulse", "--role=pulse", "--serviceaccount=default:pulse");
    eventually("the binding has taken effect")
        .untilAsserted(
            () ->
                inside.run(
                    "auth", "can-i", "patch", "cm", "--as=system:serviceaccount:default:pulse"));
    String token = inside.run("create", "token", "pulse", "--duration=2h").strip();
    String server = "https://" + tenant.field("/status/controlPlaneEndpoint");
    http = HttpClient.newBuilder().sslContext(trusting(ca)).build();
    request =
        HttpRequest.newBuilder(URI.create(server + "/api/v1/namespaces/default/configmaps/pulse"))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/merge-patch+json")
            .timeout(Duration.ofSeconds(30));
    var unused = timer.scheduleWithFixedDelay(this::call, 0, 100, TimeUnit.MILLISECONDS);
  }

  public static Certificate certificate(String pem) throws GeneralSecurityException {
    return CertificateFactory.getInstance("X.509")
        .generateCertificate(new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8)));
  }

  /** The failures of the longest run without a success, since the last time that it was asked. */
  public List<String> takeLongestOutage() {
    int before = successes();
    eventually("the client is still calling").until(() -> successes() > before);
    synchronized (this) {
      List<String> outage = longestOutage;
      longestOutage = List.of();
      return outage;
    }
  }

  /** What a client does when it is handed a new bundle. */
  public void trust(String bundle) throws GeneralSecurityException, IOException {
    http = HttpClient.newBuilder().sslContext(trusting(bundle)).build();
  }

  public synchronized Certificate served() {
    return served;
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private synchronized int successes() {
    return successes;
  }

  private void call() {
    String patch = "{\"data\": {\"calls\": \"" + successes() + "\"}}";
    try {
      HttpResponse<String> response =
          http.send(
              request.method("PATCH", HttpRequest.BodyPublishers.ofString(patch)).build(),
              HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() == 200) {
        succeeded(response.sslSession().orElseThrow().getPeerCertificates()[0]);
      } else {
        failed(response.statusCode() + " " + response.body());
      }
    } catch (IOException e) {
      failed(e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void succeeded(Certificate certificate) {
    successes++;
    served = certificate;
    failuresInARow.clear();
  }

  private synchronized void failed(String why) {
    failuresInARow.add(why);
    if (failuresInARow.size() > longestOutage.size()) {
      longestOutage = List.copyOf(failuresInARow);
    }
  }

  private static SSLContext trusting(String ca) throws GeneralSecurityException, IOException {
    KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
    roots.load(null, null);
    for (Certificate root : Pem.certificates(ca)) {
      roots.setCertificateEntry("ca-" + roots.size(), root);
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(roots);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
