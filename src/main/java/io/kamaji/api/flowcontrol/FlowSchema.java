package io.kamaji.api.flowcontrol;

import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts an API server's requests, with only the fields that we write. */
@Group("flowcontrol.apiserver.k8s.io")
@Version("v1")
@Plural("flowschemas")
public final class FlowSchema extends CustomResource<FlowSchema.Spec, Void> {
  public record Spec(
      int matchingPrecedence,
      Named priorityLevelConfiguration,
      Distinguisher distinguisherMethod,
      List<Rule> rules) {}

  public record Named(String name, @Nullable String namespace) {}

  public record Distinguisher(String type) {}

  public record Rule(
      List<Subject> subjects,
      @EmptyIfAbsent List<ResourceRule> resourceRules,
      List<PathRule> nonResourceRules) {}

  public record Subject(
      String kind, @Nullable Named user, @Nullable Named group, @Nullable Named serviceAccount) {
    public static Subject user(String name) {
      return new Subject("User", new Named(name, null), null, null);
    }

    public static Subject group(String name) {
      return new Subject("Group", null, new Named(name, null), null);
    }

    public static Subject serviceAccount(String namespace, String name) {
      return new Subject("ServiceAccount", null, null, new Named(name, namespace));
    }
  }

  public record ResourceRule(
      List<String> verbs,
      List<String> apiGroups,
      List<String> resources,
      List<String> namespaces,
      boolean clusterScope) {}

  public record PathRule(List<String> verbs, List<String> nonResourceURLs) {}
}
