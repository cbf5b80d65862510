package io.kamaji.api.generator;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which tenants get a kubeconfig, and whom it signs in as. */
public record GeneratorSpec(
    @JsonPropertyDescription("The namespaces whose tenants count. Empty or absent means all.")
        @Nullable LabelSelector namespaceSelector,
    @JsonPropertyDescription("The tenants that get a kubeconfig. Empty or absent means all.")
        @Nullable LabelSelector tenantControlPlaneSelector,
    @JsonPropertyDescription("The user, which becomes the certificate's common name.") @Required
        User user,
    @JsonPropertyDescription("The user's groups, which become the certificate's organizations.")
        @EmptyIfAbsent
        List<Group> groups,
    @JsonPropertyDescription(
            "The key in the tenant's admin kubeconfig Secret whose server and CA are copied:"
                + " admin.svc for clients in this cluster, admin.conf for those outside.")
        @Default("admin.svc")
        String controlPlaneEndpointFrom) {

  private static final String EXACTLY_ONE =
      "(has(self.stringValue) || has(self.fromDefinition)) && !(has(self.stringValue) &&"
          + " has(self.fromDefinition))";
  private static final String LITERAL = "The name, the same for every tenant.";
  private static final String PATH =
      "The dotted path of a string in the TenantControlPlane, such as metadata.namespace. It has"
          + " no indexes and no escapes.";

  /** A name that is given outright or read from each tenant. */
  public sealed interface Name {
    @Nullable String stringValue();

    @Nullable String fromDefinition();
  }

  @ValidationRule(
      value = EXACTLY_ONE,
      message = "user needs exactly one of stringValue and fromDefinition")
  public record User(
      @JsonPropertyDescription(LITERAL) @Nullable String stringValue,
      @JsonPropertyDescription(PATH) @Nullable String fromDefinition)
      implements Name {}

  @ValidationRule(
      value = EXACTLY_ONE,
      message = "a group needs exactly one of stringValue and fromDefinition")
  public record Group(
      @JsonPropertyDescription(LITERAL) @Nullable String stringValue,
      @JsonPropertyDescription(PATH) @Nullable String fromDefinition)
      implements Name {}
}
