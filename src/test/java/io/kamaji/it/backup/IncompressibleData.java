package io.kamaji.it.backup;

import com.google.protobuf.ByteString;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.etcd.EtcdDriver;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.value.StoreNames;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Values that do not compress, for a tenant whose archive is to be large. */
public final class IncompressibleData {
  private IncompressibleData() {}

  public static void put(Etcd etcd, String schema, int count, int bytes) {
    Random random = new Random(1);
    int perPage = Math.max(1, (1 << 20) / bytes);
    try (EtcdDriver driver = Etcd.driver(Etcd.ROOT, etcd.address);
        TenantData.Import into = driver.data(new StoreNames(schema, schema)).startImport()) {
      for (int from = 0; from < count; from += perPage) {
        List<StoredKey> page =
            IntStream.range(from, Math.min(count, from + perPage))
                .mapToObj(
                    number -> {
                      byte[] value = new byte[bytes];
                      random.nextBytes(value);
                      return new StoredKey(
                          "/registry/secrets/default/" + number, ByteString.copyFrom(value), 0);
                    })
                .toList();
        into.write(page);
      }
      into.finish();
    }
  }
}
