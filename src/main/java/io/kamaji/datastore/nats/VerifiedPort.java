package io.kamaji.datastore.nats;

import static java.util.Objects.requireNonNull;

import io.nats.client.Options;
import io.nats.client.impl.SocketDataPortWithWriteTimeout;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Adds what the library's TLS lacks: a check of the server's name, and a handshake timeout. */
@RegisterForReflection
public final class VerifiedPort extends SocketDataPortWithWriteTimeout {
  private @Nullable Options options;

  @Override
  public void afterConstruct(Options options) {
    super.afterConstruct(options);
    this.options = options;
  }

  @Override
  public void upgradeToSecure() throws IOException {
    SSLSocket secure =
        (SSLSocket)
            requireNonNull(options)
                .getSslContext()
                .getSocketFactory()
                .createSocket(socket, host, port, true);
    SSLParameters parameters = secure.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secure.setSSLParameters(parameters);
    secure.setSoTimeout((int) NatsClient.DEADLINE.toMillis());
    secure.startHandshake();
    secure.setSoTimeout(0);
    socket = secure;
    in = secure.getInputStream();
    out = secure.getOutputStream();
    isSecure = true;
  }
}
