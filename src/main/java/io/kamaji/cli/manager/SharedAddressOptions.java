package io.kamaji.cli.manager;

import io.kamaji.config.SharedAddressDefaults;
import io.kamaji.config.SharedGateway;
import io.kamaji.model.condition.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** The flags for tenants behind a shared address. */
final class SharedAddressOptions {
  @Option(
      names = "--shared-domain",
      defaultValue = "",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "DOMAIN",
      description = "Tenants behind the shared address are named NAME.NAMESPACE.DOMAIN.")
  String domain;

  @Option(
      names = "--shared-gateway",
      defaultValue = "",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "NAMESPACE/NAME[/LISTENER]",
      description = "The Gateway to which their routes attach.")
  String gateway;

  @Option(
      names = "--shared-port",
      defaultValue = "443",
      paramLabel = "PORT",
      description = "The port at which clients reach that Gateway.")
  int port;

  @Option(
      names = "--shared-route-label",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "KEY=VALUE",
      description = "A label for those routes. May be repeated.")
  Map<String, String> labels = new HashMap<>();

  @Option(
      names = "--shared-route-annotation",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "KEY=VALUE",
      description = "An annotation for those routes. May be repeated.")
  Map<String, String> annotations = new HashMap<>();

  @Option(
      names = "--tunnel-image",
      defaultValue = SharedAddressDefaults.STOCK_IMAGE,
      paramLabel = "IMAGE",
      description = "HAProxy, for both ends of the tunnel from a tenant's pods.")
  String image;

  SharedAddressDefaults defaults(ProcessOptions process) {
    process.require(!image.isBlank(), "--tunnel-image needs a value");
    if (domain.isEmpty() && gateway.isEmpty()) {
      return new SharedAddressDefaults(image, Optional.empty());
    }
    List<String> names = List.of(gateway.split("/", -1));
    process.require(
        Text.isDnsName(domain), "--shared-domain must be a DNS name, such as k8s.example.com");
    process.require(
        names.size() >= 2 && names.size() <= 3 && names.stream().allMatch(Text::isDnsName),
        "--shared-gateway must be NAMESPACE/NAME or NAMESPACE/NAME/LISTENER");
    process.require(port >= 1 && port <= 65535, "--shared-port must be from 1 to 65535");
    Optional<String> listener = names.stream().skip(2).findFirst();
    return new SharedAddressDefaults(
        image,
        Optional.of(
            new SharedGateway(
                domain,
                names.get(0),
                names.get(1),
                listener,
                port,
                Map.copyOf(labels),
                Map.copyOf(annotations))));
  }
}
