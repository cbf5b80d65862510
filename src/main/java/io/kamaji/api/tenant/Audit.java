package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a tenant's API server records of each request. A rule has the shape of Kubernetes' own. */
public record Audit(
    @JsonPropertyDescription("Only false turns the log off.") @Nullable Boolean enabled,
    @JsonPropertyDescription("How much is recorded of a request that no rule matches.")
        @Default("Metadata")
        Level level,
    @JsonPropertyDescription(
            "The first rule that matches a request decides. Secrets, ConfigMaps and tokens are"
                + " never recorded beyond Metadata.")
        @EmptyIfAbsent
        List<Rule> rules) {

  public static final String DESCRIPTION =
      "Makes the API server print an audit log on its standard output. An entry, even an empty one,"
          + " turns it on.";

  /** The levels, from least to most detail. */
  public enum Level {
    None,
    Metadata,
    Request,
    RequestResponse
  }

  public record Rule(
      @JsonPropertyDescription("How much is recorded of a request that matches.") @Required
          Level level,
      @JsonPropertyDescription("Names of users. Empty matches all.") @EmptyIfAbsent
          List<String> users,
      @JsonPropertyDescription("Names of groups. Empty matches all.") @EmptyIfAbsent
          List<String> userGroups,
      @JsonPropertyDescription("Verbs, such as create. Empty matches all.") @EmptyIfAbsent
          List<String> verbs,
      @JsonPropertyDescription("Namespaces. Empty matches all.") @EmptyIfAbsent
          List<String> namespaces,
      @JsonPropertyDescription("Kinds of object. Empty matches all.") @EmptyIfAbsent
          List<GroupResources> resources,
      @JsonPropertyDescription(
              "Paths that are no object, such as /version; one may end in '*'. Not together with"
                  + " resources or namespaces.")
          @EmptyIfAbsent
          List<String> nonResourceURLs) {}

  public record GroupResources(
      @JsonPropertyDescription("The API group; empty is the core group.") @Nullable String group,
      @JsonPropertyDescription("Plural names, such as pods or pods/log. Empty matches all.")
          @EmptyIfAbsent
          List<String> resources,
      @JsonPropertyDescription("Names of objects. Empty matches all.") @EmptyIfAbsent
          List<String> resourceNames) {}
}
