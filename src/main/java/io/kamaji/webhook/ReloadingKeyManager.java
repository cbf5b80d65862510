package io.kamaji.webhook;

import io.kamaji.pki.Pem;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Gives each TLS handshake the latest certificate. Vert.x's own way to change it drops the
 * connections that arrive meanwhile.
 */
final class ReloadingKeyManager extends X509ExtendedKeyManager {
  private record Entry(List<X509Certificate> chain, PrivateKey key) {}

  // Earlier entries are kept, since a handshake in progress may still ask for the key and chain of
  // an older alias.
  private final List<Entry> entries = new CopyOnWriteArrayList<>();

  /** Returns whether this replaced another certificate. */
  boolean use(ServingCertificate.Served served) {
    Entry entry = new Entry(Pem.certificates(served.chain()), served.credential().key());
    if (!entries.isEmpty() && entries.get(entries.size() - 1).equals(entry)) {
      return false;
    }
    entries.add(entry);
    return entries.size() > 1;
  }

  @Override
  public @Nullable String chooseEngineServerAlias(
      String keyType, Principal @Nullable [] issuers, @Nullable SSLEngine engine) {
    int latest = entries.size() - 1;
    return entries.get(latest).chain().get(0).getPublicKey().getAlgorithm().equals(keyType)
        ? String.valueOf(latest)
        : null;
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return chooseEngineServerAlias(keyType, issuers, null);
  }

  @Override
  public String[] getServerAliases(String keyType, Principal[] issuers) {
    return Stream.ofNullable(chooseEngineServerAlias(keyType, issuers, null))
        .toArray(String[]::new);
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return entries.get(Integer.parseInt(alias)).chain().toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return entries.get(Integer.parseInt(alias)).key();
  }

  @Override
  public String[] getClientAliases(String keyType, Principal[] issuers) {
    return new String[0];
  }

  @Override
  public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    return null;
  }
}
