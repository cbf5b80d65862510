package io.kamaji.cli.plugin.backup;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.kamaji.api.backup.FileTransfer;
import io.kamaji.cli.plugin.CommandFailure;
import io.kamaji.cli.plugin.ManagementCluster;
import io.kamaji.pki.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Carries one archive between a file and the operator, through the API server's proxy. */
final class ArchiveTransferClient {
  private final String token = UUID.randomUUID() + "-" + UUID.randomUUID();
  private final KubernetesClient client;
  private final Supplier<Duration> timeLeft;
  private boolean hasFetched;

  ArchiveTransferClient(ManagementCluster cluster, Supplier<Duration> timeLeft) {
    this.timeLeft = timeLeft;
    this.client = cluster.client;
  }

  FileTransfer ticket() {
    return new FileTransfer(Digests.sha256(token));
  }

  /**
   * Downloads the archive. The file appears only when it is complete and on disk, and never
   * replaces a file other than that of an earlier fetch. Returns what went wrong, if a retry may
   * help.
   */
  Optional<String> fetch(String path, long bytes, Path file) {
    try {
      Path partial =
          Files.createTempFile(file.toAbsolutePath().getParent(), ".kamaji-", ".partial");
      try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        AsyncBody.Consumer<List<ByteBuffer>> toFile =
            (buffers, body) -> {
              for (ByteBuffer buffer : buffers) {
                while (buffer.hasRemaining()) {
                  channel.write(buffer);
                }
              }
              body.consume();
            };
        HttpResponse<AsyncBody> response =
            await(client.getHttpClient().consumeBytes(request(path).build(), toFile));
        response.body().consume();
        await(response.body().done());
        if (!response.isSuccessful()) {
          return refusal(response.code());
        }
        if (channel.size() != bytes) {
          return Optional.of(channel.size() + " of " + bytes + " bytes arrived");
        }
        channel.force(true);
        if (hasFetched) {
          Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } else {
          Files.move(partial, file);
        }
        hasFetched = true;
        return Optional.empty();
      } catch (CompletionException e) {
        return fault(e);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw CommandFailure.of(file, e);
    }
  }

  /** Uploads the archive. Returns what went wrong, if a retry may help. */
  Optional<String> send(Path file, String path) {
    try (InputStream content = Files.newInputStream(file)) {
      HttpRequest upload =
          request(path)
              .header("Content-Length", Long.toString(Files.size(file)))
              .put("application/octet-stream", content, Files.size(file))
              .build();
      HttpResponse<String> response = await(client.getHttpClient().sendAsync(upload, String.class));
      return response.isSuccessful() ? Optional.empty() : refusal(response.code());
    } catch (CompletionException e) {
      return fault(e);
    } catch (IOException e) {
      throw CommandFailure.of(file, e);
    }
  }

  // The path comes from the resource's status, so check it: whoever can write that must not be able
  // to send the user's credentials elsewhere.
  private HttpRequest.Builder request(String path) {
    if (!path.matches(
        "/api/v1/namespaces/[a-z0-9-]+/pods/https:[a-z0-9.-]+:[0-9]+/proxy"
            + FileTransfer.PATH
            + "[0-9a-f-]+")) {
      throw new CommandFailure("status.filePath is not the path of an archive");
    }
    return client
        .getHttpClient()
        .newHttpRequestBuilder()
        .uri(client.getMasterUrl().toString().replaceFirst("/$", "") + path)
        .header(FileTransfer.HEADER, token);
  }

  private <T> T await(CompletableFuture<T> work) {
    return work.orTimeout(timeLeft.get().toMillis(), TimeUnit.MILLISECONDS).join();
  }

  private static Optional<String> fault(CompletionException error) {
    return Optional.of(
        error.getCause() instanceof TimeoutException
            ? "the time ran out"
            : String.valueOf(error.getMessage()));
  }

  private static Optional<String> refusal(int code) {
    return switch (code) {
      case HttpURLConnection.HTTP_FORBIDDEN ->
          throw new CommandFailure(
              "a file needs the verbs get and update on pods/proxy in the operator's namespace");
      case HttpURLConnection.HTTP_ENTITY_TOO_LARGE ->
          throw new CommandFailure("the file is larger than 8 GiB");
      case FileTransfer.NO_ROOM ->
          Optional.of("other archives have used up this namespace's share of the operator's disk");
      default -> Optional.of("the answer was HTTP " + code);
    };
  }
}
