package io.kamaji.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.MoreFiles;
import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.Names;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** One namespace's folder in an S3 bucket. Each method throws {@link BucketException}. */
public final class Bucket {
  private static final int PAGE = 1000;
  private static final int MOST_PAGES = 100;

  private final S3Location location;
  private final String folder;

  Bucket(S3Location location, String folder) {
    this.location = location;
    this.folder = folder;
  }

  /**
   * Returns only once the server shows the object, whole and with this description.
   *
   * @param progress told now and then how many bytes were sent, and may throw
   */
  public void upload(ArchiveEntry entry, Path file, LongConsumer progress) {
    new Upload(location, keyOf(entry.archive()), "write " + entry.archive(), metadataOf(entry))
        .send(MoreFiles.asByteSource(file), entry.bytes(), progress);
    if (!describe(entry.archive()).equals(Optional.of(entry))) {
      throw new BucketException(
          "%s accepted %s, but does not hold it whole"
              .formatted(location.endpoint, entry.archive()));
    }
  }

  /** Throws {@link ArchiveException} if there is no such archive. */
  public InputStream download(String archive) {
    String key = keyOf(archive);
    try {
      return new Download(
          location.call(
              "read " + archive, s3 -> s3.getObject(get -> get.bucket(location.bucket).key(key))),
          location.endpoint);
    } catch (BucketException e) {
      throw e.isNotFound() ? new ArchiveException(String.valueOf(e.getMessage())) : e;
    }
  }

  public void delete(String archive) {
    String key = keyOf(archive);
    location.call(
        "delete " + archive,
        s3 -> s3.deleteObject(delete -> delete.bucket(location.bucket).key(key)));
  }

  /** The newest archives whose names start like this, newest first. */
  public List<ArchiveEntry> list(String namePrefix, int most) {
    return list(namePrefix, name -> true, most);
  }

  public List<ArchiveEntry> list(String namePrefix, Predicate<String> wanted, int most) {
    Queue<S3Object> newest =
        new PriorityQueue<>(
            Comparator.comparing(
                    (S3Object object) -> requireNonNullElse(object.lastModified(), Instant.EPOCH))
                .thenComparing(S3Object::key));
    String token = null;
    int pages = 0;
    do {
      if (++pages > MOST_PAGES) {
        throw new BucketException(
            "%s has more than %d objects under %s"
                .formatted(location.endpoint, MOST_PAGES * PAGE, folder + namePrefix));
      }
      ListObjectsV2Response page = location.page(folder + namePrefix, token, PAGE);
      for (S3Object object : page.contents()) {
        if (nameOf(object).filter(wanted).isPresent()) {
          newest.add(object);
        }
        if (newest.size() > most) {
          newest.remove();
        }
      }
      token = page.isTruncated() ? page.nextContinuationToken() : null;
    } while (token != null);
    return newest.stream()
        .flatMap(object -> nameOf(object).flatMap(this::describe).stream())
        .sorted(
            Comparator.comparing(ArchiveEntry::time)
                .thenComparing(ArchiveEntry::archive)
                .reversed())
        .toList();
  }

  /** Empty if the object is missing, or is not of the size that it was written with. */
  public Optional<ArchiveEntry> describe(String archive) {
    String key = keyOf(archive);
    HeadObjectResponse object;
    try {
      object =
          location.call(
              "read " + archive,
              s3 -> s3.headObject(head -> head.bucket(location.bucket).key(key)));
    } catch (BucketException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
    Map<String, String> metadata = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    metadata.putAll(object.metadata());
    long bytes = requireNonNullElse(object.contentLength(), 0L);
    if (bytes == 0 || number(metadata, "bytes").orElse(bytes) != bytes) {
      return Optional.empty();
    }
    Instant time =
        number(metadata, "time")
            .map(Instant::ofEpochSecond)
            .orElse(requireNonNullElse(object.lastModified(), Instant.EPOCH));
    return Optional.of(
        new ArchiveEntry(
            archive,
            time.truncatedTo(ChronoUnit.SECONDS).toString(),
            bytes,
            number(metadata, "keys").orElse(null),
            hex(metadata, "cluster").orElse(null),
            hex(metadata, "sha256").orElse(null),
            hex(metadata, "key-id").orElse(null)));
  }

  private static Map<String, String> metadataOf(ArchiveEntry entry) {
    return Map.of(
        "time", String.valueOf(Instant.parse(entry.time()).getEpochSecond()),
        "bytes", String.valueOf(entry.bytes()),
        "keys", String.valueOf(entry.keys()),
        "cluster", requireNonNull(entry.cluster()),
        "sha256", requireNonNull(entry.sha256()),
        "key-id", requireNonNull(entry.keyID()));
  }

  private static Optional<Long> number(Map<String, String> metadata, String name) {
    return Optional.ofNullable(metadata.get(name))
        .filter(text -> text.matches("[0-9]{1,11}"))
        .map(Long::valueOf);
  }

  private static Optional<String> hex(Map<String, String> metadata, String name) {
    return Optional.ofNullable(metadata.get(name)).filter(text -> text.matches("[0-9a-f-]{1,64}"));
  }

  private Optional<String> nameOf(S3Object object) {
    String key = object.key();
    if (key == null || !key.startsWith(folder) || key.length() > 1024) {
      return Optional.empty();
    }
    String name = key.substring(folder.length());
    return name.matches(Names.ARCHIVE) ? Optional.of(name) : Optional.empty();
  }

  private String keyOf(String archive) {
    if (!archive.matches(Names.ARCHIVE)) {
      throw new ArchiveException("an archive's name has the form TENANT/NAME");
    }
    return folder + archive;
  }
}
