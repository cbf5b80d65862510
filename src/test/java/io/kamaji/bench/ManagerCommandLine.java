package io.kamaji.bench;

import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.TestHost;
import io.kamaji.pki.Credential;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * How to start an operator as a process with only the flags that Kamaji has too, so that either can
 * be measured.
 *
 * @param temporary the process's TMPDIR, below which it finds its webhook's certificate
 */
record ManagerCommandLine(List<String> words, Path temporary, Credential webhookCa) {
  static ManagerCommandLine of(List<String> executable, String namespace, String store) {
    Credential ca = Certificates.issuer().authority("webhook");
    Credential serving = Certificates.loopbackServer(ca);
    Path temporary = TestHost.folder();
    Path certificates = temporary.resolve("k8s-webhook-server/serving-certs");
    TestHost.unchecked(
        () -> {
          Files.createDirectories(certificates);
          Files.writeString(certificates.resolve("tls.key"), serving.keyPem());
          return Files.writeString(certificates.resolve("tls.crt"), serving.certificatePem());
        });
    Stream<String> arguments =
        Stream.of(
            "manager",
            "--pod-namespace=" + namespace,
            "--serviceaccount-name=kamaji",
            "--webhook-ca-path=" + TestHost.file(ca.certificatePem()),
            "--datastore=" + store,
            "--max-concurrent-tcp-reconciles=8",
            "--leader-elect=false",
            "--disable-telemetry");
    return new ManagerCommandLine(
        Stream.concat(executable.stream(), arguments).toList(), temporary, ca);
  }
}
