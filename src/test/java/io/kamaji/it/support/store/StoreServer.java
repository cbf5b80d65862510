package io.kamaji.it.support.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.it.support.Certificates;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** A real store that a tenant reaches through kine. Its constructor starts it. */
public interface StoreServer extends AutoCloseable {
  Credential CA = Certificates.issuer().authority("store-ca");

  /** The certificate that {@link Security#MUTUAL_TLS} asks for. */
  Credential CLIENT = Certificates.client(CA, "operator");

  enum Security {
    PLAIN,
    TLS,
    MUTUAL_TLS
  }

  DataStoreSpec.Kind kind();

  HostPort address();

  Login admin();

  Security security();

  /** Makes it unreachable, and keeps its data. */
  void stop();

  /** Brings it back at the same address, and waits until it answers. */
  void start();

  @Override
  void close();

  default StoreAccess access() {
    Optional<StoreAccess.Client> client =
        Optional.of(new StoreAccess.Client(CLIENT, CLIENT.certificatePem()))
            .filter(unused -> security() == Security.MUTUAL_TLS);
    return new StoreAccess(
        kind(),
        List.of(address()),
        Optional.of(admin()),
        Optional.of(new StoreAccess.Tls(CA.certificatePem(), Optional.empty(), client))
            .filter(unused -> security() != Security.PLAIN));
  }

  /** The spec of its DataStore, with everything inline. */
  default ObjectNode spec() {
    ObjectNode spec = Json.object().put("driver", kind().name());
    spec.putArray("endpoints").add(address().toString());
    inline(spec, "/basicAuth/username", admin().user());
    inline(spec, "/basicAuth/password", admin().password());
    if (security() != Security.PLAIN) {
      inline(spec, "/tlsConfig/certificateAuthority/certificate", CA.certificatePem());
    }
    if (security() == Security.MUTUAL_TLS) {
      inline(spec, "/tlsConfig/clientCertificate/certificate", CLIENT.certificatePem());
      inline(spec, "/tlsConfig/clientCertificate/privateKey", CLIENT.keyPem());
    }
    return spec;
  }

  /** What a server at this host presents; it is for no other name. */
  static Credential certificate(String host) {
    return Certificates.server(CA, List.of(host));
  }

  static void inline(ObjectNode spec, String path, String text) {
    spec.withObject(path).put("content", Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
  }
}
