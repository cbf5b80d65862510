package io.kamaji.it.driver;

import io.kamaji.it.support.store.StoreUnderTest;
import io.kamaji.it.support.store.StoreUnderTest.Variant;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The contract, on one variant of each store. */
@ParameterizedClass
@MethodSource("variants")
class DriverContractIT extends DriverContract {
  DriverContractIT(Variant variant) {
    super(variant);
  }

  static Stream<Variant> variants() {
    return StoreUnderTest.selected(
        Variant.ETCD, Variant.POSTGRES_TLS, Variant.MARIADB_TLS, Variant.NATS_TLS);
  }
}
