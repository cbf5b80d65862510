package io.kamaji.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.kamaji.value.HostPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** What the tests take from the machine: tools, a scratch folder and loopback ports. */
public final class TestHost {
  public static final String LOOPBACK = "127.0.0.1";

  private static final Path SCRATCH = scratch();
  private static final AtomicInteger NAMES = new AtomicInteger();

  /** Below the ephemeral range, so that no outgoing connection takes a port before its server. */
  private static final AtomicInteger PORTS =
      new AtomicInteger(
          Integer.getInteger("it.firstPort", new SecureRandom().nextInt(20_000, 29_000)));

  private TestHost() {}

  public static String tool(String name) {
    String tools =
        requireNonNull(System.getenv("KAMAJI_TOOLS"), "KAMAJI_TOOLS is not set; see hack/test");
    return Path.of(tools, "bin", name).toString();
  }

  public static String uniqueName(String prefix) {
    return prefix + "-" + NAMES.incrementAndGet();
  }

  public static Path folder() {
    return unchecked(() -> Files.createDirectory(SCRATCH.resolve(uniqueName("folder"))));
  }

  /** Removes a folder and all that it holds, if it still exists. */
  public static void remove(Path folder) {
    if (!Files.exists(folder)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path file(String content) {
    return unchecked(() -> Files.writeString(SCRATCH.resolve(uniqueName("file")), content));
  }

  public static String read(Path file) {
    return new String(unchecked(() -> Files.readAllBytes(file)), UTF_8);
  }

  public static HostPort freeAddress() {
    while (true) {
      try (ServerSocket probe = listen(PORTS.incrementAndGet())) {
        return addressOf(probe);
      } catch (BindException taken) {
        // Another program has this one; try the next.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** The kernel accepts connections to it, and nothing ever answers them. */
  public static ServerSocket silentServer() throws IOException {
    return listen(0);
  }

  public static HostPort addressOf(ServerSocket server) {
    return new HostPort(LOOPBACK, server.getLocalPort());
  }

  /** Kills a process, if it still runs, and waits until it has ended. */
  public static void kill(Process process) {
    // onExit() goes by the pid, so for a process that ended long ago it may wait for a stranger.
    unchecked(process.destroyForcibly()::waitFor);
  }

  public static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 50, InetAddress.getAllByName(LOOPBACK)[0]);
  }

  private static Path scratch() {
    Path folder = unchecked(() -> Files.createTempDirectory("kamaji-it"));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(folder)));
    return folder;
  }

  private static void cleanUp(Path folder) {
    Daemon.killAll();
    remove(folder);
  }
}
