package io.kamaji.it.support;

import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Profile;
import io.kamaji.value.HostPort;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** The keys and certificates that the tests bring. */
public final class Certificates {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Certificates() {}

  public static Issuer issuer(KeyAlgorithm algorithm, Instant now) {
    return new Issuer(() -> algorithm.generate(RANDOM), RANDOM, now);
  }

  public static Issuer issuer() {
    return issuer(KeyAlgorithm.ECDSA_P256, Instant.now());
  }

  public static Credential client(Credential ca, String name, String... groups) {
    return issuer().leaf(Profile.client(name, groups), ca);
  }

  /** Good as a client too, since etcd dials itself with it. */
  public static Credential loopbackServer(Credential ca) {
    return server(ca, TestHost.LOOPBACK);
  }

  public static Credential server(Credential ca, String host) {
    return server(ca, List.of(host, "localhost"));
  }

  public static Credential server(Credential ca, List<String> names) {
    return issuer()
        .leaf(new Profile("server", List.of(), Profile.Usage.BOTH, names, Profile.YEAR), ca);
  }

  /** A leaf that differs from the given one only in its key and in how long it lasts. */
  public static Credential lookalike(Credential leaf, Credential ca, Duration validity) {
    return issuer()
        .leaf(
            new Profile(leaf.commonName(), List.of(), Profile.Usage.BOTH, hosts(leaf), validity),
            ca);
  }

  public static List<String> hosts(Credential leaf) {
    return hosts(leaf.certificate());
  }

  public static List<String> hosts(X509Certificate leaf) {
    Collection<List<?>> names = TestHost.unchecked(leaf::getSubjectAlternativeNames);
    return names == null ? List.of() : names.stream().map(name -> (String) name.get(1)).toList();
  }

  public static Credential in(SecretData secret, String stem) {
    return Credential.parse(secret.text(stem + ".crt"), secret.text(stem + ".key"));
  }

  public static SecretData asData(String stem, Credential credential) {
    return SecretData.EMPTY
        .with(stem + ".crt", credential.certificatePem())
        .with(stem + ".key", credential.keyPem());
  }

  /** With everything inline. */
  public static String kubeconfig(HostPort server, Credential ca, Credential user) {
    return new Kubeconfig(server.url(), ca.certificatePem(), user.certificatePem(), user.keyPem())
        .write("it", "it");
  }

  public static boolean isSignedBy(Credential leaf, Credential ca) {
    return isSignedBy(leaf.certificate(), ca.certificate());
  }

  public static boolean isSignedBy(X509Certificate leaf, X509Certificate ca) {
    try {
      leaf.verify(ca.getPublicKey());
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  public static SSLContext serving(Credential server) {
    return context(showing(server), null);
  }

  static SSLContext trusting(X509Certificate ca) {
    return context(null, accepting(ca));
  }

  static SSLContext trusting(X509Certificate ca, Credential client) {
    return context(showing(client), accepting(ca));
  }

  private static SSLContext context(KeyManager[] keys, TrustManager[] trust) {
    return TestHost.unchecked(
        () -> {
          SSLContext context = SSLContext.getInstance("TLS");
          context.init(keys, trust, null);
          return context;
        });
  }

  private static KeyManager[] showing(Credential own) {
    return TestHost.unchecked(
        () -> {
          KeyStore keys = KeyStore.getInstance("PKCS12");
          keys.load(null, null);
          keys.setKeyEntry(
              "own", own.key(), new char[0], new X509Certificate[] {own.certificate()});
          KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
          managers.init(keys, new char[0]);
          return managers.getKeyManagers();
        });
  }

  private static TrustManager[] accepting(X509Certificate ca) {
    return TestHost.unchecked(
        () -> {
          KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
          roots.load(null, null);
          roots.setCertificateEntry("ca", ca);
          TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
          trust.init(roots);
          return trust.getTrustManagers();
        });
  }

  public static X509Certificate servedAt(HostPort address, Credential ca) throws IOException {
    try (SSLSocket socket =
        (SSLSocket)
            trusting(ca.certificate())
                .getSocketFactory()
                .createSocket(address.host(), address.port())) {
      socket.setSoTimeout(30_000);
      socket.startHandshake();
      return (X509Certificate) socket.getSession().getPeerCertificates()[0];
    }
  }
}
