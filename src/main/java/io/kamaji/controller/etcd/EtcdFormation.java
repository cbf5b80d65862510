package io.kamaji.controller.etcd;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Labels;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.upkeep.MemberPod;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/**
 * The ConfigMap from which the chart's etcd takes its environment. It is empty, except while a new
 * cluster forms. It then holds the list of members together with a rule that admits only the
 * operator, so that no member can serve a tenant before auth is on.
 */
@Singleton
record EtcdFormation(KubernetesClient client) {

  /** Only the certificate that the operator makes for a forming cluster has this name. */
  static final String ADMITTED_HOST = "operator.kamaji.invalid";

  private static final String MEMBERS = "FORMING_CLUSTER";
  private static final Map<String, String> AT_REST = Map.of(MEMBERS, "");

  /**
   * Creates the ConfigMap if it is missing, and returns whether a cluster is forming.
   *
   * @param isNew whether this etcd is known never to have run
   */
  boolean ensure(EtcdProfiles profiles, BooleanSupplier isNew) {
    ConfigMap stored =
        client.configMaps().inNamespace(profiles.namespace()).withName(nameOf(profiles)).get();
    if (stored == null) {
      stored =
          client
              .resource(configMap(profiles, isNew.getAsBoolean() ? forming(profiles) : AT_REST))
              .create();
    }
    return !stored.getData().getOrDefault(MEMBERS, "").isEmpty();
  }

  void begin(EtcdProfiles profiles) {
    client.resource(configMap(profiles, forming(profiles))).update();
  }

  void end(EtcdProfiles profiles) {
    client.resource(configMap(profiles, AT_REST)).update();
  }

  private static Map<String, String> forming(EtcdProfiles profiles) {
    return Map.of(
        MEMBERS,
        MemberPod.initialCluster(profiles.pods().stream().map(profiles::peerUrl)),
        "ETCD_CLIENT_CERT_ALLOWED_HOSTNAME",
        ADMITTED_HOST,
        // A new token gives a new cluster ID, so that no member of an earlier cluster can mix in.
        "ETCD_INITIAL_CLUSTER_TOKEN",
        UUID.randomUUID().toString());
  }

  /** It goes with the StatefulSet, or the next install could form a cluster from an old list. */
  private ConfigMap configMap(EtcdProfiles profiles, Map<String, String> data) {
    ObjectMetaBuilder metadata =
        HostObjects.named(profiles.namespace(), nameOf(profiles))
            .addToLabels(Labels.PROJECT, Labels.PROJECT_VALUE)
            .addToLabels(Labels.COMPONENT, BundledEtcd.COMPONENT);
    ConfigMap configMap =
        new ConfigMapBuilder().withMetadata(metadata.build()).withData(data).build();
    Optional.ofNullable(
            client
                .apps()
                .statefulSets()
                .inNamespace(profiles.namespace())
                .withName(profiles.etcd().name())
                .get())
        .ifPresent(configMap::addOwnerReference);
    return configMap;
  }

  private static String nameOf(EtcdProfiles profiles) {
    return profiles.etcd().name() + "-formation";
  }
}
