package io.kamaji.backup;

import com.google.common.io.ByteSource;
import com.google.common.io.Closer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongConsumer;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.FunctionalUtils;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * Sends a file as one object, straight from the disk. Each part has its own deadline, and the
 * checksum that a bucket under Object Lock demands.
 */
record Upload(S3Location location, String key, String action, Map<String, String> metadata) {
  private static final int PART_BYTES = 8 << 20;
  private static final String TYPE = "application/octet-stream";

  /** A part gets this many times the deadline of a small request, which suits 70 KB a second. */
  private static final int DEADLINE_FACTOR = 6;

  /** {@code progress} is told the bytes sent before each part, and may throw. */
  void send(ByteSource file, long size, LongConsumer progress) {
    if (size <= PART_BYTES) {
      PutObjectRequest.Builder put =
          PutObjectRequest.builder()
              .bucket(location.bucket)
              .key(key)
              .metadata(metadata)
              .overrideConfiguration(this::withLongDeadline);
      withBody(
          file, size, (md5, body) -> call(s3 -> s3.putObject(put.contentMD5(md5).build(), body)));
      return;
    }
    CreateMultipartUploadRequest start =
        CreateMultipartUploadRequest.builder()
            .bucket(location.bucket)
            .key(key)
            .contentType(TYPE)
            .metadata(metadata)
            .build();
    String id = call(s3 -> s3.createMultipartUpload(start)).uploadId();
    try {
      List<CompletedPart> parts = new ArrayList<>();
      for (long sent = 0; sent < size; sent += PART_BYTES) {
        progress.accept(sent);
        long length = Math.min(PART_BYTES, size - sent);
        parts.add(sendPart(id, parts.size() + 1, file.slice(sent, length), length));
      }
      CompleteMultipartUploadRequest end =
          CompleteMultipartUploadRequest.builder()
              .bucket(location.bucket)
              .key(key)
              .uploadId(id)
              .multipartUpload(list -> list.parts(parts))
              .overrideConfiguration(this::withLongDeadline)
              .build();
      call(s3 -> s3.completeMultipartUpload(end));
    } catch (RuntimeException e) {
      location.abort(key, id);
      throw e;
    }
  }

  private CompletedPart sendPart(String id, int number, ByteSource bytes, long length) {
    UploadPartRequest.Builder part =
        UploadPartRequest.builder()
            .bucket(location.bucket)
            .key(key)
            .uploadId(id)
            .partNumber(number)
            .overrideConfiguration(this::withLongDeadline);
    String tag =
        withBody(
                bytes,
                length,
                (md5, body) -> call(s3 -> s3.uploadPart(part.contentMD5(md5).build(), body)))
            .eTag();
    return CompletedPart.builder().partNumber(number).eTag(tag).build();
  }

  private <T> T call(Function<S3Client, T> request) {
    return location.call(action, request);
  }

  /** The SDK reads a body again to sign it or to retry, and does not close every stream. */
  private static <T> T withBody(
      ByteSource bytes, long length, BiFunction<String, RequestBody, T> request) {
    try (Closer streams = Closer.create();
        InputStream hashed = bytes.openStream()) {
      return request.apply(
          Md5Utils.md5AsBase64(hashed),
          RequestBody.fromContentProvider(
              () -> streams.register(FunctionalUtils.invokeSafely(bytes::openStream)),
              length,
              TYPE));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void withLongDeadline(AwsRequestOverrideConfiguration.Builder request) {
    request.apiCallTimeout(location.deadline.multipliedBy(DEADLINE_FACTOR));
  }
}
