package io.kamaji.it.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.kamaji.it.support.store.FaultInjector;
import io.kamaji.kube.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/**
 * Relays bytes between plain HTTP/1.1 and the API server's TLS, and shows each write to a fault
 * injector. Clients do not pipeline, so a request starts a read and the next bytes back are its
 * answer.
 */
public final class ApiProxy implements AutoCloseable {
  private static final Pattern WRITE = Pattern.compile("(POST|PUT|PATCH|DELETE) /[^ ?]*");

  private final ServerSocket listener = TestHost.unchecked(TestHost::silentServer);
  private final ExecutorService threads = Threads.unbounded("api-proxy");
  private final ApiServer.Running server;
  private final FaultInjector faults;

  public ApiProxy(ApiServer.Running server, FaultInjector faults) {
    this.server = server;
    this.faults = faults;
    threads.execute(this::accept);
  }

  public Path kubeconfig() {
    return TestHost.file(
        """
        apiVersion: v1
        kind: Config
        current-context: it
        contexts: [{name: it, context: {cluster: it, user: it}}]
        clusters: [{name: it, cluster: {server: "http://%s"}}]
        users: [{name: it, user: {token: "%s"}}]
        """
            .formatted(
                TestHost.addressOf(listener),
                server.http().headers().get("Authorization").replace("Bearer ", "")));
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept() {
    SSLContext tls = Certificates.trusting(ApiServer.CA.certificate());
    try {
      while (true) {
        Socket client = listener.accept();
        Socket upstream =
            tls.getSocketFactory().createSocket(server.address().host(), server.address().port());
        AtomicReference<String> pending = new AtomicReference<>("");
        relay(
            client,
            upstream,
            request -> {
              Matcher write = WRITE.matcher(request);
              if (write.lookingAt()) {
                pending.set(write.group());
              }
              return true;
            });
        relay(
            upstream,
            client,
            answer -> {
              String write = pending.getAndSet("");
              return write.isEmpty() || !faults.losesAnswerTo(write);
            });
      }
    } catch (IOException closed) {
      // The test has ended.
    }
  }

  private void relay(Socket from, Socket to, Predicate<String> passes) throws IOException {
    to.setTcpNoDelay(true);
    InputStream input = from.getInputStream();
    OutputStream output = to.getOutputStream();
    threads.execute(
        () -> {
          byte[] bytes = new byte[65_536];
          try (from;
              to) {
            int count;
            while ((count = input.read(bytes)) > 0
                && passes.test(new String(bytes, 0, count, ISO_8859_1))) {
              output.write(bytes, 0, count);
            }
          } catch (IOException closed) {
            // One side has gone, and now the other knows.
          }
        });
  }
}
