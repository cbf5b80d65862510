package io.kamaji.backup;

import com.github.davidmoten.aws.lw.client.HttpMethod;
import com.github.davidmoten.aws.lw.client.Request;
import com.github.davidmoten.aws.lw.client.xml.XmlElement;
import com.github.davidmoten.aws.lw.client.xml.builder.Xml;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** An object that is sent part by part, and that exists only after {@link #commit}. */
public final class Upload extends OutputStream {
  /** The smallest that S3 allows; with its 10,000 parts, that makes 48 GiB. */
  private static final int PART_BYTES = 5 << 20;

  private final Bucket bucket;
  private final String archive;
  private final String id;
  private final ByteArrayOutputStream part = new ByteArrayOutputStream();
  private final List<String> tags = new ArrayList<>();
  private long size;

  Upload(Bucket bucket, String archive) {
    this.bucket = bucket;
    this.archive = archive;
    String text =
        call(bucket.request(archive, HttpMethod.POST).query("uploads").requestBody("")).text();
    if (!text.contains("<UploadId>")) {
      throw new BucketException("the endpoint does not answer as S3 does");
    }
    id = XmlElement.parse(text).content("UploadId");
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  // Some servers want every part but the last to be of one size.
  @Override
  public void write(byte[] bytes, int from, int length) {
    for (int done = 0; done < length; ) {
      if (part.size() == PART_BYTES) {
        sendPart();
      }
      int fitting = Math.min(length - done, PART_BYTES - part.size());
      part.write(bytes, from + done, fitting);
      done += fitting;
    }
    size += length;
  }

  /** Gives the object's size. */
  public long commit() {
    sendPart();
    Xml list = Xml.create("CompleteMultipartUpload");
    for (int index = 0; index < tags.size(); index++) {
      list.element("Part")
          .element("ETag")
          .content(tags.get(index))
          .up()
          .element("PartNumber")
          .content(String.valueOf(index + 1));
    }
    call(request(HttpMethod.POST).requestBody(list.toString()));
    return size;
  }

  public void abort() {
    try {
      call(request(HttpMethod.DELETE));
    } catch (BucketException e) {
      // Why the upload failed matters more, and the bucket's lifecycle rule is for the parts.
    }
  }

  private void sendPart() {
    tags.add(
        call(request(HttpMethod.PUT)
                .query("partNumber", String.valueOf(tags.size() + 1))
                .requestBody(part.toByteArray()))
            .tag()
            .orElse(""));
    part.reset();
  }

  private Request request(HttpMethod method) {
    return bucket.request(archive, method).query("uploadId", id);
  }

  private Bucket.Answer call(Request request) {
    return bucket.call(request, "write " + archive);
  }
}
