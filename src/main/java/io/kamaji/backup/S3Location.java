package io.kamaji.backup;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.backup.LocationSpec;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** The client of one BackupLocation. Each request throws {@link BucketException}. */
public final class S3Location {
  private static final Duration DEADLINE = Duration.ofSeconds(20);

  /** The key of the trial upload. No namespace, and so no folder, can have this name. */
  private static final String PROBE = "_probe";

  final String bucket;
  final String endpoint;
  final Duration deadline;
  private final String prefix;
  private final S3Client client;

  public S3Location(LocationSpec.S3 spec, S3Login login) {
    this(AwsClients.of(spec, DEADLINE), login);
  }

  S3Location(AwsClients clients, S3Login login) {
    bucket = clients.spec().bucket();
    endpoint = clients.spec().endpoint();
    deadline = clients.deadline();
    prefix = requireNonNullElse(clients.spec().prefix(), "").replaceFirst("([^/])$", "$1/");
    client = BucketException.translating(endpoint, "connect", () -> clients.s3(login));
  }

  public Bucket folderOf(String namespace) {
    return new Bucket(this, prefix + namespace + "/");
  }

  public void requireReadable() {
    page(prefix, null, 1);
  }

  /** Begins an upload and drops it, which leaves nothing even in a bucket under Object Lock. */
  public void requireWritable() {
    String key = prefix + PROBE;
    String upload =
        call("write", s3 -> s3.createMultipartUpload(start -> start.bucket(bucket).key(key)))
            .uploadId();
    abort(key, upload);
  }

  void abort(String key, String upload) {
    try {
      call(
          "abort",
          s3 -> s3.abortMultipartUpload(end -> end.bucket(bucket).key(key).uploadId(upload)));
    } catch (BucketException e) {
      // This must not hide an earlier failure, and the bucket's lifecycle rule removes the parts.
    }
  }

  ListObjectsV2Response page(String keyPrefix, @Nullable String token, int most) {
    ListObjectsV2Request request =
        ListObjectsV2Request.builder()
            .bucket(bucket)
            .prefix(keyPrefix)
            .continuationToken(token)
            .maxKeys(most)
            .build();
    ListObjectsV2Response page = call("list bucket " + bucket, s3 -> s3.listObjectsV2(request));
    // The SDK takes any empty 200 for an empty folder.
    if (page.isTruncated() == null) {
      throw new BucketException(endpoint + " does not answer as S3 does");
    }
    return page;
  }

  <T> T call(String action, Function<S3Client, T> request) {
    return BucketException.translating(endpoint, action, () -> request.apply(client));
  }
}
