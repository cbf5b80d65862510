package io.kamaji.datastore.etcd;

import com.google.protobuf.ByteString;
import io.kamaji.datastore.StoredKey;

/** A tenant's keys: all that start with {@code /schema/}. */
record KeyRange(ByteString start, ByteString end) {

  static KeyRange of(String schema) {
    return under("/" + schema);
  }

  // '0' follows '/', so the range of "a" ends before "a0" and begins after "a-b".
  static KeyRange under(String folder) {
    return new KeyRange(
        ByteString.copyFromUtf8(folder + "/"), ByteString.copyFromUtf8(folder + "0"));
  }

  /** The key in this range of a name that starts with {@link StoredKey#PREFIX}. */
  ByteString keyOf(String name) {
    return start.concat(ByteString.copyFromUtf8(name.substring(StoredKey.PREFIX.length())));
  }

  String nameOf(ByteString key) {
    return StoredKey.PREFIX + key.substring(start.size()).toStringUtf8();
  }

  /** The range that Kamaji 1.0.0 grants. Its end is mistyped, so it covers later schemas too. */
  KeyRange asInFirstKamaji() {
    return new KeyRange(start, ByteString.copyFromUtf8("\\0"));
  }
}
