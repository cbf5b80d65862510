package io.kamaji.it.support.store;

import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.TestHost;
import io.kamaji.kube.Threads;
import io.kamaji.value.HostPort;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;

/** A TCP relay that stalls each connection once it has sent so many bytes, until it is opened. */
public final class StallingProxy implements AutoCloseable {
  private final ServerSocket server = TestHost.unchecked(TestHost::silentServer);
  private final ExecutorService threads = Threads.unbounded("proxy");
  private final CountDownLatch opened = new CountDownLatch(1);
  private volatile boolean stalling;

  public StallingProxy(HostPort target, long allowance) {
    threads.execute(
        () -> {
          try {
            while (true) {
              Socket client = server.accept();
              Socket upstream = new Socket(target.host(), target.port());
              threads.execute(() -> relay(client, upstream, allowance));
              threads.execute(() -> relay(upstream, client, Long.MAX_VALUE));
            }
          } catch (IOException e) {
            // The proxy was closed.
          }
        });
  }

  public HostPort address() {
    return TestHost.addressOf(server);
  }

  public void awaitStall() {
    Eventually.patiently().until(() -> stalling);
  }

  public void open() {
    opened.countDown();
  }

  private void relay(Socket from, Socket to, long allowance) {
    try (from;
        to) {
      OutputStream out = to.getOutputStream();
      byte[] buffer = new byte[8192];
      long sent = 0;
      for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
        sent += length;
        if (sent > allowance) {
          stalling = true;
          opened.await();
        }
        out.write(buffer, 0, length);
      }
    } catch (IOException | InterruptedException e) {
      // Either side has hung up.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdownNow();
  }
}
