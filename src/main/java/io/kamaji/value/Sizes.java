package io.kamaji.value;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;

/** Sizes in bytes, as manifests give them and as messages show them. */
public final class Sizes {

  private Sizes() {}

  public static long bytes(Quantity size) {
    return size.getNumericalAmount().min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
  }

  /** Rounded up, so that nothing is shown as 0. */
  public static String mebibytes(long bytes) {
    return -Math.floorDiv(-bytes, 1L << 20) + " MiB";
  }
}
