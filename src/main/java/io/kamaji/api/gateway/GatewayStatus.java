package io.kamaji.api.gateway;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a route's Gateways have accepted it, and at which addresses. */
public record GatewayStatus(
    @JsonPropertyDescription("The route.") @Nullable RouteReference routeRef,
    @JsonPropertyDescription("What each Gateway says of the route.") @Required @Size(max = 32)
        List<Parent> parents,
    @JsonPropertyDescription("Where the route can be reached.") @EmptyIfAbsent
        List<AccessPoint> accessPoints) {

  public record RouteReference(@JsonPropertyDescription("Name of the route.") String name) {}

  public record Parent(
      @JsonPropertyDescription("The Gateway.") @Required ParentReference parentRef,
      @JsonPropertyDescription("The controller that wrote this entry.")
          @Required
          @Size(min = 1, max = 253)
          String controllerName,
      @JsonPropertyDescription("The route's conditions on this Gateway.")
          @Required
          @Size(min = 1, max = 8)
          List<Condition> conditions) {}

  public record AccessPoint(
      @JsonPropertyDescription("The kind of address.") @Required @Size(min = 1, max = 253)
          String type,
      @JsonPropertyDescription("The address.") @Required String value,
      @JsonPropertyDescription("The listener's port.") @Required int port,
      @JsonPropertyDescription("Never written.") @EmptyIfAbsent List<String> urls) {}
}
