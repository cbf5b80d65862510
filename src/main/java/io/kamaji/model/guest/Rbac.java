package io.kamaji.model.guest;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.kamaji.model.tenant.HostObjects;
import java.util.List;
import java.util.stream.Stream;

/** Builders for the roles and bindings inside a tenant. */
final class Rbac {
  private static final String API_GROUP = "rbac.authorization.k8s.io";

  static final Subject BOOTSTRAPPERS = group("system:bootstrappers:kubeadm:default-node-token");
  static final Subject NODES = group("system:nodes");

  private Rbac() {}

  static Subject group(String name) {
    return new Subject(API_GROUP, "Group", name, null);
  }

  static Subject user(String name) {
    return new Subject(API_GROUP, "User", name, null);
  }

  static Subject serviceAccount(String name) {
    return new Subject(null, "ServiceAccount", name, GuestObjects.KUBE_SYSTEM);
  }

  static PolicyRule rule(String group, List<String> resources, String... verbs) {
    return new PolicyRuleBuilder()
        .withApiGroups(group)
        .withResources(resources)
        .withVerbs(verbs)
        .build();
  }

  static ClusterRole clusterRole(String name, PolicyRule... rules) {
    return new ClusterRoleBuilder()
        .withMetadata(GuestObjects.clusterWide(name))
        .withRules(rules)
        .build();
  }

  static ClusterRoleBinding clusterBinding(String name, String role, Subject subject) {
    return new ClusterRoleBindingBuilder()
        .withMetadata(GuestObjects.clusterWide(name))
        .withNewRoleRef(API_GROUP, "ClusterRole", role)
        .withSubjects(subject)
        .build();
  }

  /** The ConfigMap, with a Role and a binding of the given name that let the subjects read it. */
  static List<HasMetadata> readable(ConfigMap configMap, String name, Subject... subjects) {
    ObjectMetaBuilder metadata = HostObjects.named(configMap.getMetadata().getNamespace(), name);
    PolicyRule rule =
        rule("", List.of("configmaps"), "get")
            .edit()
            .withResourceNames(configMap.getMetadata().getName())
            .build();
    return Stream.concat(Stream.of(configMap), granting(metadata, rule, subjects).stream())
        .toList();
  }

  /** A Role with this rule, and its binding to the subjects. */
  static List<HasMetadata> granting(
      ObjectMetaBuilder metadata, PolicyRule rule, Subject... subjects) {
    return List.of(
        new RoleBuilder().withMetadata(metadata.build()).withRules(rule).build(),
        new RoleBindingBuilder()
            .withMetadata(metadata.build())
            .withNewRoleRef(API_GROUP, "Role", metadata.getName())
            .withSubjects(subjects)
            .build());
  }
}
