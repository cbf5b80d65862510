package io.kamaji.api.capi;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.kamaji.value.HostPort;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An API server's address as Cluster API writes it, where "" and 0 mean unset. */
public record ApiEndpoint(
    @JsonPropertyDescription("DNS name or IP address.") @Size(max = 512) @Nullable String host,
    @JsonPropertyDescription("Port. Defaults to the API server's.") @Min(0) @Max(65535)
        @Nullable Integer port) {

  public static ApiEndpoint of(HostPort address) {
    return new ApiEndpoint(address.host(), address.port());
  }

  public Optional<HostPort> orPort(int fallback) {
    return Optional.ofNullable(host)
        .map(String::strip)
        .filter(text -> !text.isEmpty())
        .map(text -> new HostPort(text, port == null || port == 0 ? fallback : port));
  }
}
