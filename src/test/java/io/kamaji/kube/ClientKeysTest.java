package io.kamaji.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientKeysTest {
  @TempDir Path directory;

  @Test
  void aKubeconfigWithOnlyAKeyIsReadOnce() throws IOException {
    Config config = load("client-key: key.pem");
    write("token: later");

    assertThat(config.getClientKeyAlgo()).isEqualTo("EC");
    assertThat(authorizationLongAfter(config)).isEmpty();
  }

  @Test
  void aTokenIsStillRenewedWithOrWithoutAKey() throws IOException {
    for (String user : List.of("token: first", "token: first, client-key: key.pem")) {
      Config config = load(user);
      write("token: later");

      assertThat(authorizationLongAfter(config)).containsExactly("Bearer later");
    }
  }

  private Config load(String user) throws IOException {
    Files.writeString(
        directory.resolve("key.pem"),
        Pem.of(KeyAlgorithm.ECDSA_P256.generate(new SecureRandom()).getPrivate()));
    Config config = Config.fromKubeconfig(write(user).toFile());
    ClientKeys.configure(config);
    return config;
  }

  private Path write(String user) throws IOException {
    return Files.writeString(
        directory.resolve("kubeconfig"),
        """
        current-context: a
        contexts: [{name: a, context: {cluster: a, user: a}}]
        clusters: [{name: a, cluster: {server: "https://127.0.0.1:1"}}]
        users: [{name: a, user: {%s}}]
        """
            .formatted(user));
  }

  private static List<String> authorizationLongAfter(Config config) {
    StandardHttpRequest.Builder request = new StandardHttpRequest.Builder();
    request.uri(config.getMasterUrl());
    new TokenRefreshInterceptor(config, Instant.EPOCH, unused -> new CompletableFuture<>())
        .before(request, request.build(), null);
    return request.build().headers("Authorization");
  }
}
