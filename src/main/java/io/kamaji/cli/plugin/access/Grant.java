package io.kamaji.cli.plugin.access;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleRef;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.json.Json;
import io.kamaji.json.Yaml;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One person's credential for a tenant: a ServiceAccount of its own, one token of that account, and
 * a binding. The token is void once the account is deleted.
 *
 * @param id the name of the account, which starts with the person's
 * @param namespace the only one in which the role applies, if it does not in all
 */
record Grant(
    String id,
    String person,
    String role,
    @Nullable String namespace,
    String expires,
    String grantedBy) {
  static final String HOME = "kamaji-access";

  private static final String RECORD = "kamaji.clastix.io/grant";

  /** The start of the id, which is what the tenant's audit log shows of the person. */
  static String idPrefix(String person) {
    String plain =
        person.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
    return (plain.isEmpty() ? "user" : plain.substring(0, Math.min(plain.length(), 50))) + "-";
  }

  /** An account whose record is damaged is still listed, so that it can be revoked. */
  static Grant of(ServiceAccount account) {
    String id = account.getMetadata().getName();
    JsonNode record =
        Annotations.on(account, RECORD)
            .flatMap(text -> Yaml.read(text, JsonNode.class))
            .orElseGet(Json::object);
    return new Grant(
        id,
        record.path("person").asText(),
        record.path("role").asText(),
        record.path("namespace").textValue(),
        record.path("expires").asText(),
        record.path("grantedBy").asText());
  }

  boolean hasExpired(Instant now) {
    return Text.time(expires).filter(now::isAfter).isPresent();
  }

  Grant expiring(Instant time) {
    return new Grant(id, person, role, namespace, Conditions.timestamp(time), grantedBy);
  }

  ServiceAccount account() {
    return new ServiceAccountBuilder()
        .withMetadata(metadata(HOME, id).addToAnnotations(RECORD, Json.write(this)).build())
        .withAutomountServiceAccountToken(false)
        .build();
  }

  HasMetadata binding() {
    RoleRef roleRef = new RoleRef("rbac.authorization.k8s.io", "ClusterRole", role);
    Subject subject = new Subject(null, "ServiceAccount", id, HOME);
    ObjectMeta metadata = metadata(namespace, HOME + ":" + id).build();
    return namespace == null
        ? new ClusterRoleBindingBuilder()
            .withMetadata(metadata)
            .withRoleRef(roleRef)
            .withSubjects(subject)
            .build()
        : new RoleBindingBuilder()
            .withMetadata(metadata)
            .withRoleRef(roleRef)
            .withSubjects(subject)
            .build();
  }

  /**
   * With the label that lets a write past the tenant's write limits, so that revoking always works.
   */
  static ObjectMetaBuilder metadata(@Nullable String namespace, String name) {
    return new ObjectMetaBuilder()
        .withNamespace(namespace)
        .withName(name)
        .addToLabels(Labels.PROJECT, Labels.PROJECT_VALUE);
  }
}
