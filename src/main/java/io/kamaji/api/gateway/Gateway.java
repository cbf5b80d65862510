package io.kamaji.api.gateway;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Gateway API's Gateway, with only the fields that we read. */
@Group("gateway.networking.k8s.io")
@Version("v1")
@Plural("gateways")
public final class Gateway extends CustomResource<Gateway.Spec, Gateway.Status>
    implements Namespaced {
  public record Spec(@EmptyIfAbsent List<Listener> listeners) {}

  public record Listener(String name, int port, String protocol, @Nullable String hostname) {}

  public record Status(@EmptyIfAbsent List<Condition> conditions) {}
}
