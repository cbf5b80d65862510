package io.kamaji.backup;

import java.io.IOException;
import java.io.InputStream;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** An object's bytes. A broken connection is reported as such, and not as a damaged archive. */
final class Download extends InputStream {
  private final ResponseInputStream<GetObjectResponse> body;
  private final String endpoint;
  private long received;
  private boolean ended;

  Download(ResponseInputStream<GetObjectResponse> body, String endpoint) {
    this.body = body;
    this.endpoint = endpoint;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] bytes, int from, int length) {
    try {
      int count = body.read(bytes, from, length);
      ended = count < 0;
      received += Math.max(0, count);
      Long promised = body.response().contentLength();
      // HttpURLConnection reports a connection that was closed early as the end of the body.
      if (ended && promised != null && received != promised) {
        throw brokenOff();
      }
      return count;
    } catch (IOException e) {
      throw brokenOff();
    }
  }

  @Override
  public void close() throws IOException {
    if (ended) {
      body.close();
    } else {
      body.abort();
    }
  }

  private BucketException brokenOff() {
    return new BucketException(endpoint + " broke off the download");
  }
}
