package io.kamaji.datastore.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PipelinedImportTest {
  private final List<String> calls = new CopyOnWriteArrayList<>();

  private final TenantData.Import target =
      new TenantData.Import() {
        @Override
        public void write(List<StoredKey> page) {
          String name = page.get(0).name();
          if (name.equals("bad")) {
            throw new StoreException("full");
          }
          calls.add(name);
        }

        @Override
        public void finish() {
          calls.add("finish");
        }

        @Override
        public void close() {
          calls.add("close");
        }
      };

  @Test
  void everyPageIsWrittenInOrderBeforeTheEnd() {
    try (TenantData.Import overlapped = new PipelinedImport(target)) {
      Stream.of("a", "b", "c").forEach(name -> overlapped.write(page(name)));
      overlapped.finish();
    }
    assertThat(calls).containsExactly("a", "b", "c", "finish", "close");
  }

  @Test
  void aFailureOfTheLastPageIsNotLost() {
    try (TenantData.Import overlapped = new PipelinedImport(target)) {
      overlapped.write(page("bad"));
      assertThatThrownBy(overlapped::finish).isInstanceOf(StoreException.class).hasMessage("full");
    }
    assertThat(calls).containsExactly("close");
  }

  private static List<StoredKey> page(String name) {
    return List.of(new StoredKey(name, ByteString.EMPTY, 0));
  }
}
