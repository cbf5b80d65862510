package io.kamaji.model.rights;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Functions that pick, from a field's value, the part that needs a right; empty if none does. */
final class GuardedValues {
  /** Flags that name no file, program or address, and whose values cannot refer to a variable. */
  private static final Pattern HARMLESS_FLAG =
      Pattern.compile(
          "--cloud-provider=external|--(%s)=[\\w.,=/-]*"
              .formatted(
                  String.join(
                      "|",
                      "allocate-node-cidrs",
                      "disable-admission-plugins",
                      "enable-admission-plugins",
                      "event-ttl",
                      "feature-gates",
                      "max-mutating-requests-inflight",
                      "max-requests-inflight",
                      "node-cidr-mask-size",
                      "node-cidr-mask-size-ipv4",
                      "node-cidr-mask-size-ipv6",
                      "profiling",
                      "runtime-config",
                      "tls-cipher-suites",
                      "tls-min-version",
                      "v")));

  private static final List<String> ORDINARY_RESOURCES =
      List.of("cpu", "memory", "ephemeral-storage");

  private GuardedValues() {}

  /** For a field that has an effect even when it is empty. */
  static Optional<JsonNode> anyValue(JsonNode value) {
    return Optional.of(value);
  }

  static Optional<JsonNode> unlessEmpty(JsonNode value) {
    boolean empty = value.isContainerNode() ? value.isEmpty() : value.asText().isBlank();
    return empty ? Optional.empty() : Optional.of(value);
  }

  static Function<JsonNode, Optional<JsonNode>> unless(JsonNode plain) {
    return value -> unlessEmpty(value).filter(given -> !given.equals(plain));
  }

  static Function<JsonNode, Optional<JsonNode>> only(boolean chosen) {
    return unless(Json.tree(!chosen));
  }

  static Optional<JsonNode> otherThanHarmlessFlags(JsonNode flags) {
    return unlessEmpty(
        Json.tree(
            flags
                .valueStream()
                .filter(flag -> !HARMLESS_FLAG.matcher(flag.asText()).matches())
                .toList()));
  }

  /** An extended resource or a claim gives a container one of the node's devices. */
  static Optional<JsonNode> devices(JsonNode resources) {
    ObjectNode devices = Json.object();
    resources.forEachEntry(
        (section, entries) -> {
          JsonNode rest =
              entries instanceof ObjectNode named
                  ? named.deepCopy().without(ORDINARY_RESOURCES)
                  : entries;
          unlessEmpty(rest).ifPresent(found -> devices.set(section, found));
        });
    return unlessEmpty(devices);
  }
}
