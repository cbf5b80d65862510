package io.kamaji.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A certificate and its key, made by openssl so that nothing in it is the operator's own work. */
public record OpensslCredential(String certificate, String key) {
  public static final Command OPENSSL = Command.of(Path.of("openssl"));

  /** PKCS#1, as Kamaji and cfssl write it. */
  public static String rsaKey() {
    return OPENSSL.run("genrsa", "-traditional", "2048");
  }

  /** SEC1, as cert-manager writes it. */
  public static String ecKey() {
    return OPENSSL.run("ecparam", "-name", "prime256v1", "-genkey", "-noout");
  }

  public static OpensslCredential authority(String key, String name, int days) {
    return request(key, "/CN=" + name, days)
        .sign(
            "basicConstraints=critical,CA:TRUE",
            "keyUsage=critical,digitalSignature,keyEncipherment,keyCertSign",
            "subjectKeyIdentifier=hash");
  }

  /** Signs a leaf with this CA. Usages have openssl's names. */
  public OpensslCredential leaf(
      String leafKey, String subject, int days, String usages, List<String> hosts) {
    Request request =
        request(leafKey, subject, days)
            .with("-CA", file(certificate), "-CAkey", file(key))
            .with("-addext", "extendedKeyUsage=" + usages);
    if (!hosts.isEmpty()) {
      request =
          request.with(
              "-addext",
              hosts.stream()
                  .map(host -> (host.matches("[0-9.]+") ? "IP:" : "DNS:") + host)
                  .collect(Collectors.joining(",", "subjectAltName=", "")));
    }
    return request.sign(
        "basicConstraints=critical,CA:FALSE", "keyUsage=critical,digitalSignature,keyEncipherment");
  }

  public Map<String, String> as(String stem) {
    return Map.of(stem + ".crt", certificate, stem + ".key", key);
  }

  /** The first certificate in a text that may hold other things around it. */
  public static X509Certificate parse(String text) {
    String pem = text.substring(text.indexOf("-----BEGIN CERTIFICATE"));
    try {
      return (X509Certificate)
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8)));
    } catch (CertificateException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public String toString() {
    return "Signed[" + parse(certificate).getSubjectX500Principal() + "]";
  }

  private record Request(Command command, String key) {
    Request with(String... arguments) {
      return new Request(command.with(arguments), key);
    }

    OpensslCredential sign(String... extensions) {
      Command whole = command;
      for (String extension : extensions) {
        whole = whole.with("-addext", extension);
      }
      return new OpensslCredential(whole.run(), key);
    }
  }

  private static Request request(String key, String subject, int days) {
    return new Request(OPENSSL.with("req", "-x509", "-config", "/dev/null"), key)
        .with("-key", file(key), "-subj", subject, "-days", String.valueOf(days));
  }

  private static String file(String content) {
    return LocalCluster.scratchFile(content).toString();
  }
}
