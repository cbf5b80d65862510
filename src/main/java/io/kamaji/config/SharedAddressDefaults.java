package io.kamaji.config;

import java.util.Optional;

/**
 * What the operator supplies to tenants behind a shared address.
 *
 * @param image HAProxy, for both ends of the tunnel
 */
public record SharedAddressDefaults(String image, Optional<SharedGateway> gateway) {
  public static final String STOCK_IMAGE = "docker.io/library/haproxy:3.2-alpine";
  public static final SharedAddressDefaults NO_GATEWAY =
      new SharedAddressDefaults(STOCK_IMAGE, Optional.empty());
}
