package io.kamaji.model.tunnel;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.kamaji.model.exposure.SharedAddress;

/**
 * What both ends of the tunnel have in common. The configuration is an annotation of the pod, so a
 * change replaces the pod, and a kubelet can start it without asking any API server.
 */
final class HaProxy {
  static final String FOLDER = "/etc/kamaji/tunnel";
  static final String ANNOTATION = "tunnel.kamaji.clastix.io/haproxy.cfg";
  static final String VOLUME = "tunnel";

  private static final String FILE = "haproxy.cfg";

  /**
   * HAProxy would size its tables by the node's limit on open files, and start a thread for each
   * core. The keep-alives stop a load balancer from dropping an idle watch, and find a dead peer.
   */
  private static final String COMMON =
      """
      global
        maxconn %d
        no strict-limits
        nbthread 2
        tune.ssl.cachesize 1000
        hard-stop-after 20s
      defaults
        mode tcp
        timeout connect 5s
        timeout client 30s
        timeout server 30s
        timeout tunnel 24h
        timeout client-fin 30s
        timeout server-fin 30s
        option clitcpka
        clitcpka-idle 30s
        clitcpka-intvl 10s
        clitcpka-cnt 3
        option srvtcpka
        srvtcpka-idle 30s
        srvtcpka-intvl 10s
        srvtcpka-cnt 3
      """;

  private HaProxy() {}

  static String configuration(int connections, String sections) {
    return COMMON.formatted(connections) + sections;
  }

  static ContainerBuilder container(String image) {
    return new ContainerBuilder()
        .withName(SharedAddress.TUNNEL)
        .withImage(image)
        .withCommand("haproxy", "-db", "-f", FOLDER + "/" + FILE)
        .withTerminationMessagePolicy("FallbackToLogsOnError")
        .withNewResources()
        .addToRequests("cpu", new Quantity("5m"))
        .addToRequests("memory", new Quantity("20Mi"))
        .endResources()
        .addNewVolumeMount()
        .withName(VOLUME)
        .withMountPath(FOLDER)
        .withReadOnly(true)
        .endVolumeMount();
  }

  static Volume volume(VolumeProjection... further) {
    return new VolumeBuilder()
        .withName(VOLUME)
        .withNewProjected()
        .addNewSource()
        .withNewDownwardAPI()
        .addNewItem()
        .withPath(FILE)
        .withNewFieldRef("v1", "metadata.annotations['" + ANNOTATION + "']")
        .endItem()
        .endDownwardAPI()
        .endSource()
        .addToSources(further)
        .endProjected()
        .build();
  }
}
