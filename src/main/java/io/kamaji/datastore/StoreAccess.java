package io.kamaji.datastore;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DriverCapabilities;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Renewal;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A DataStore with its references resolved and its keys parsed.
 *
 * @param login the administrator's, which etcd does not use
 */
public record StoreAccess(
    DataStoreSpec.Kind kind, List<HostPort> endpoints, Optional<Login> login, Optional<Tls> tls) {
  /**
   * A store's TLS material.
   *
   * @param trusted the CA's certificates as stored
   * @param signer the CA that signs the tenants' client certificates; only etcd must have one
   * @param verifiesCaOnly whether the server's name goes unchecked; only SQL obeys it
   */
  public record Tls(
      String trusted,
      Optional<Credential> signer,
      Optional<Client> client,
      boolean verifiesCaOnly) {
    public Tls(String trusted, Optional<Credential> signer, Optional<Client> client) {
      this(trusted, signer, client, false);
    }
  }

  /** The operator's certificate, and the chain that it was stored in. */
  public record Client(Credential credential, String chain) {
    /** The chain with the client's own certificate first, as TLS requires. */
    public List<X509Certificate> certificates() {
      return Stream.concat(Stream.of(credential.certificate()), Pem.certificates(chain).stream())
          .distinct()
          .toList();
    }
  }

  public static StoreAccess etcd(
      List<HostPort> endpoints, String trusted, Credential signer, Client admin) {
    return new StoreAccess(
        DataStoreSpec.Kind.etcd,
        endpoints,
        Optional.empty(),
        Optional.of(new Tls(trusted, Optional.of(signer), Optional.of(admin))));
  }

  public DriverCapabilities capabilities() {
    return kind.capabilities();
  }

  /** The CA that signs tenants' certificates. Only an etcd is sure to have one. */
  public Credential signer() {
    return tls.flatMap(Tls::signer).orElseThrow();
  }

  public Optional<Client> client() {
    return tls.flatMap(Tls::client);
  }

  /** The common name of the client certificate. */
  public Optional<String> clientName() {
    return client().map(client -> client.credential().commonName());
  }

  /** The names that the operator may be signed in under. */
  public List<String> administrators() {
    return Stream.concat(login.map(Login::user).stream(), clientName().stream())
        .distinct()
        .toList();
  }

  /** A new client key under the DataStore's CA, with which to try what a tenant's key can do. */
  public Client issueClient(String commonName) {
    SecureRandom random = new SecureRandom();
    Credential issued =
        new Issuer(() -> KeyAlgorithm.ECDSA_P256.generate(random), random, Instant.now())
            .leaf(Profile.client(commonName), signer());
    return new Client(issued, issued.certificatePem());
  }

  public StoreAccess at(List<HostPort> others) {
    return new StoreAccess(kind, others, login, tls);
  }

  /** The same store with another login and client key. The store must use TLS. */
  public StoreAccess as(Login other, Client key) {
    Tls own = tls.orElseThrow();
    return new StoreAccess(
        kind,
        endpoints,
        Optional.of(other),
        Optional.of(
            new Tls(own.trusted(), Optional.empty(), Optional.of(key), own.verifiesCaOnly())));
  }

  /** Whether either store may accept a certificate that the other's CA has signed. */
  public boolean sharesAuthorityWith(StoreAccess other) {
    return authorities()
        .anyMatch(ours -> other.authorities().anyMatch(theirs -> areRelated(ours, theirs)));
  }

  private static boolean areRelated(X509Certificate ours, X509Certificate theirs) {
    return ours.getPublicKey().equals(theirs.getPublicKey())
        || isIssuedBy(ours, theirs)
        || isIssuedBy(theirs, ours);
  }

  private Stream<X509Certificate> authorities() {
    return tls.stream().flatMap(found -> Pem.certificates(found.trusted()).stream());
  }

  // The names are compared first, which spares most pairs the check of a signature.
  private static boolean isIssuedBy(X509Certificate intermediate, X509Certificate root) {
    return intermediate.getIssuerX500Principal().equals(root.getSubjectX500Principal())
        && Renewal.isSignedBy(intermediate, root);
  }
}
