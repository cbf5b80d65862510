package io.kamaji.it.support;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Labels;
import io.kamaji.value.SecretData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Further namespaces beside a sandbox's, each with a user of its own. Register it after that. */
public final class TeamNamespaces implements AfterAllCallback {
  private static final String RIGHTS =
      """
      {apiVersion: v1, kind: List, items: [
        {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: team}, rules: [
          {apiGroups: [kamaji.clastix.io], resources: [tenantcontrolplanes], verbs: ['*']},
          {apiGroups: [''], resources: [secrets], verbs: ['*']}]},
        {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: team},
         roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: team}, subjects: [{kind: User, name: %s}]}]}
      """;
  private static final String TENANTS =
      "/apis/kamaji.clastix.io/v1alpha1/namespaces/%s/tenantcontrolplanes";

  /** A user who may do anything with the tenants and Secrets of one namespace, and nothing else. */
  public record Team(String namespace, Resources tenants, Resources secrets) {
    /** A sleeping tenant with these changes to its spec. */
    public static ObjectNode manifest(String spec) {
      return Manifests.merged(
          Manifests.tenant(TestHost.uniqueName("tenant") + "x", spec),
          "{spec: {controlPlane: {deployment: {replicas: 0}}}}");
    }

    public Owned create(String spec) {
      return create(manifest(spec));
    }

    public Owned create(JsonNode manifest) {
      return new Owned(this, Manifests.nameOf(tenants.create(manifest)));
    }

    /** A new tenant that its stores have taken. */
    public Owned served(String spec) {
      Owned tenant = create(spec);
      tenant.awaitServed();
      return tenant;
    }
  }

  /** A team's tenant. */
  public record Owned(Team team, String name) {
    public ObjectNode get() {
      return team.tenants.get(name);
    }

    public void patch(String yaml) {
      team.tenants.patch(name, yaml);
    }

    public SecretData secret(String suffix) {
      return Manifests.dataOf(team.secrets.get(name + "-" + suffix));
    }

    public List<SecretData> secrets() {
      return team.secrets.listLabelled(Labels.NAME + "=" + name).stream()
          .map(Manifests::dataOf)
          .toList();
    }

    public String schema() {
      return get().at("/status/storage/setup/schema").asText();
    }

    public String user() {
      return get().at("/status/storage/setup/user").asText();
    }

    public void awaitServed() {
      team.tenants.awaitCondition(name, "Ready", "Sleeping");
    }

    /** Gives the message. It fails at once if the tenant is served instead. */
    public String awaitRefused(String reason) {
      eventually(
          () -> {
            JsonNode tenant = get();
            JsonNode ready = Manifests.condition(tenant, "Ready");
            assertThat(ready.path("observedGeneration"))
                .isEqualTo(tenant.at("/metadata/generation"));
            assertThat(ready.path("reason").asText()).as("%s", ready).isIn(reason, "Sleeping");
          });
      JsonNode ready = Manifests.condition(get(), "Ready");
      assertThat(ready.path("reason").asText()).isEqualTo(reason);
      return ready.path("message").asText();
    }

    /** Plays the Deployment's controller until the move has ended. */
    public void awaitMovedTo(String store) {
      Resources deployments =
          new Resources("/apis/apps/v1/namespaces/" + team.namespace + "/deployments");
      eventually(
          () -> {
            deployments.patch(
                name + "/status",
                "{status: {observedGeneration: %s}}"
                    .formatted(deployments.get(name).at("/metadata/generation")));
            JsonNode storage = get().at("/status/storage");
            assertThat(storage.path("dataStoreName").asText()).isEqualTo(store);
            assertThat(storage.at("/migration/phase").asText()).isEqualTo("Completed");
          });
    }

    /** Waits until the move that was asked for is held up with these words. */
    public void awaitMoveHeld(String words) {
      eventually(
          () ->
              assertThat(Manifests.condition(get(), "DataStoreReady").path("message").asText())
                  .contains(words));
    }

    /**
     * Deletes it with its data retained, and gives what brings it and its Secrets back from a
     * backup.
     */
    public Supplier<Owned> retain() {
      patch("{spec: {dataStoreDeletionPolicy: Retain}}");
      awaitServed();
      ObjectNode backup = Manifests.backupOf(get());
      String ours = Labels.NAME + "=" + name;
      List<JsonNode> secrets = team.secrets.listLabelled(ours);
      delete();
      for (String kind : List.of("secrets", "configmaps", "services")) {
        new Resources("/api/v1/namespaces/" + team.namespace + "/" + kind).deleteLabelled(ours);
      }
      new Resources("/apis/networking.k8s.io/v1/namespaces/" + team.namespace + "/networkpolicies")
          .deleteLabelled(ours);
      return () -> {
        secrets.stream()
            // With no certificate, the tenant must show its right to the user's name again.
            .filter(secret -> !Manifests.nameOf(secret).endsWith("-datastore-certificate"))
            .forEach(secret -> team.secrets.create(Manifests.backupOf(secret)));
        return team.create(backup);
      };
    }

    /** Its Secrets stay, as there is no garbage collector. */
    public void delete() {
      team.tenants.delete(name);
      new Resources("/apis/apps/v1/namespaces/" + team.namespace + "/deployments").erase(name);
      team.tenants.awaitGone(name);
    }
  }

  private final List<String> namespaces = new ArrayList<>();

  public Team add() {
    String namespace = TestHost.uniqueName("team");
    namespaces.add(namespace);
    Resources.NAMESPACES.create(Manifests.yaml("{metadata: {name: " + namespace + "}}"));
    ApiServer.kubectl(
            Manifests.yaml(RIGHTS.formatted(namespace)).toString(),
            "create",
            "--namespace=" + namespace,
            "--filename=-")
        .text();
    Map<String, String> headers = new HashMap<>(ApiServer.HTTP.headers());
    headers.put("Impersonate-User", namespace);
    Http user = new Http(ApiServer.HTTP.client(), ApiServer.HTTP.url(), headers);
    Team team =
        new Team(
            namespace,
            new Resources(user, TENANTS.formatted(namespace)),
            new Resources(user, "/api/v1/namespaces/" + namespace + "/secrets"));
    eventually(team.tenants()::list);
    return team;
  }

  @Override
  public void afterAll(ExtensionContext context) {
    for (String namespace : namespaces) {
      Stream.of(
              TENANTS, "/api/v1/namespaces/%s/services", "/apis/apps/v1/namespaces/%s/deployments")
          .forEach(path -> new Resources(path.formatted(namespace)).eraseAll());
    }
  }
}
