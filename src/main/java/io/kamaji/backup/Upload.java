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
import java.util.function.LongConsumer;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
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
      withBody(
          file,
          size,
          (md5, body) ->
              location.call(
                  action,
                  s3 ->
                      s3.putObject(
                          put ->
                              put.bucket(location.bucket)
                                  .key(key)
                                  .metadata(metadata)
                                  .contentMD5(md5)
                                  .overrideConfiguration(this::withLongDeadline),
                          body)));
      return;
    }
    String id =
        location
            .call(
                action,
                s3 ->
                    s3.createMultipartUpload(
                        start ->
                            start
                                .bucket(location.bucket)
                                .key(key)
                                .contentType(TYPE)
                                .metadata(metadata)))
            .uploadId();
    try {
      List<CompletedPart> parts = new ArrayList<>();
      for (long sent = 0; sent < size; sent += PART_BYTES) {
        progress.accept(sent);
        long length = Math.min(PART_BYTES, size - sent);
        parts.add(sendPart(id, parts.size() + 1, file.slice(sent, length), length));
      }
      location.call(
          action,
          s3 ->
              s3.completeMultipartUpload(
                  end ->
                      end.bucket(location.bucket)
                          .key(key)
                          .uploadId(id)
                          .multipartUpload(list -> list.parts(parts))
                          .overrideConfiguration(this::withLongDeadline)));
    } catch (RuntimeException e) {
      location.abort(key, id);
      throw e;
    }
  }

  private CompletedPart sendPart(String id, int number, ByteSource bytes, long length) {
    String tag =
        withBody(
                bytes,
                length,
                (md5, body) ->
                    location.call(
                        action,
                        s3 ->
                            s3.uploadPart(
                                part ->
                                    part.bucket(location.bucket)
                                        .key(key)
                                        .uploadId(id)
                                        .partNumber(number)
                                        .contentMD5(md5)
                                        .overrideConfiguration(this::withLongDeadline),
                                body)))
            .eTag();
    return CompletedPart.builder().partNumber(number).eTag(tag).build();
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
