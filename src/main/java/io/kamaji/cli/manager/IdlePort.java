package io.kamaji.cli.manager;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.kamaji.kube.Threads;
import io.kamaji.value.HostPort;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;

/** Answers some paths with an empty 200 until the process ends, without starting Quarkus. */
final class IdlePort {
  private static final int LONGEST_REQUEST = 8192;
  private static final int PATIENCE_MILLIS = 2000;

  /** So that a client that sends nothing does not hold up the kubelet's probe. */
  private static final int THREADS = 4;

  private IdlePort() {}

  static void open(HostPort address, Set<String> paths) throws IOException {
    ServerSocket server = new ServerSocket();
    try {
      server.bind(new InetSocketAddress(address.host(), address.port()));
    } catch (IOException e) {
      server.close();
      throw new IOException("cannot listen on " + address + ": " + e.getMessage(), e);
    }
    for (int thread = 0; thread < THREADS; thread++) {
      Threads.pool("idle-port", 1).execute(() -> serve(server, paths));
    }
  }

  private static void serve(ServerSocket server, Set<String> paths) {
    while (!server.isClosed()) {
      try (Socket client = server.accept()) {
        client.setSoTimeout(PATIENCE_MILLIS);
        String[] words = head(client.getInputStream()).split("[ ?]", 3);
        String status = words.length == 3 && paths.contains(words[1]) ? "200 OK" : "404 Not Found";
        String answer =
            "HTTP/1.1 "
                + status
                + "\r\nContent-Type: text/plain; version=0.0.4\r\nContent-Length: 0"
                + "\r\nConnection: close\r\n\r\n";
        client.getOutputStream().write(answer.getBytes(US_ASCII));
      } catch (IOException gone) {
        // That client has left or is silent; take the next.
      }
    }
  }

  // All of it, since closing a socket with unread input resets the connection.
  private static String head(InputStream request) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.length() < LONGEST_REQUEST && head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = request.read();
      if (next < 0) {
        break;
      }
      head.append((char) next);
    }
    return head.toString();
  }
}
