package io.kamaji.it.driver;

import io.kamaji.it.support.store.StoreUnderTest;
import io.kamaji.it.support.store.StoreUnderTest.Variant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The contract on an old etcd, without TLS, and without a password. */
@Tag("slow")
@ParameterizedClass
@MethodSource("variants")
class DriverVariantsIT extends DriverContract {
  DriverVariantsIT(Variant variant) {
    super(variant);
  }

  static Stream<Variant> variants() {
    return StoreUnderTest.selected(
        Variant.ETCD_OLD,
        Variant.POSTGRES_PLAIN,
        Variant.MARIADB_PLAIN,
        Variant.NATS_PLAIN,
        Variant.NATS_CERTIFICATE_ONLY);
  }
}
