package io.kamaji.model.preflight;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.value.GoDuration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The type of each field of a configuration, as Kubernetes 1.38 declares it. A field's place is its
 * path, with {@code []} for any item of a list and <code>{}</code> for any entry of a map.
 */
record ConfigSchema(Map<String, Type> types) {
  record Type(String name, Predicate<JsonNode> takes) {}

  static final String ITEM = "/[]";
  static final String ENTRY = "/{}";

  private static final Type MAP = new Type("a map", JsonNode::isObject);
  private static final Type LIST = new Type("a list", JsonNode::isArray);
  private static final Type TEXT = new Type("a string", JsonNode::isTextual);
  private static final Type BOOLEAN = new Type("true or false", JsonNode::isBoolean);
  private static final Type NUMBER = new Type("a number", JsonNode::isNumber);
  private static final Type INT64 =
      new Type(
          "a whole number", value -> value.canConvertToExactIntegral() && value.canConvertToLong());
  private static final Type INT32 =
      new Type("a whole number of 32 bits", INT64.takes().and(JsonNode::canConvertToInt));
  private static final Type UNSIGNED =
      new Type("a whole number from 0", INT32.takes().and(value -> value.asInt() >= 0));
  private static final Type QUANTITY =
      new Type("a quantity such as 1Gi", TEXT.takes().or(NUMBER.takes()));
  private static final Type DURATION =
      new Type("a duration such as \"1m30s\"", ConfigSchema::isDuration);

  static final ConfigSchema KUBELET =
      ofKind("kubelet.config.k8s.io/v1beta1", "KubeletConfiguration")
          .with(oneOf("systemd", "cgroupfs", ""), "cgroupDriver")
          .with(oneOf("Webhook", "AlwaysAllow", ""), "authorization/mode")
          .with(
              BOOLEAN,
              """
              authentication/anonymous/enabled authentication/webhook/enabled cgroupsPerQOS
              cpuCFSQuota enableContentionProfiling enableControllerAttachDetach
              enableDebugFlagsHandler enableDebuggingHandlers enableProfilingHandler
              enableServer enableSystemLogHandler enableSystemLogQuery failCgroupV1 failSwapOn
              featureGates/{} kernelMemcgNotification localStorageCapacityIsolation
              makeIPTablesUtilChains mergeDefaultEvictionSettings protectKernelDefaults
              registerNode rotateCertificates runOnce seccompDefault serializeImagePulls
              serverTLSBootstrap singleProcessOOMKill
              """)
          .with(
              DURATION,
              """
              authentication/webhook/cacheTTL authorization/webhook/cacheAuthorizedTTL
              authorization/webhook/cacheUnauthorizedTTL containerLogMonitorInterval
              cpuCFSQuotaPeriod cpuManagerReconcilePeriod
              crashLoopBackOff/maxContainerRestartPeriod evictionPressureTransitionPeriod
              fileCheckFrequency httpCheckFrequency imageMaximumGCAge imageMinimumGCAge
              nodeStatusReportFrequency nodeStatusUpdateFrequency runtimeRequestTimeout
              shutdownGracePeriod shutdownGracePeriodCriticalPods streamingConnectionIdleTimeout
              syncFrequency volumeStatsAggPeriod
              """)
          .with(NUMBER, "memoryThrottlingFactor")
          .with(
              INT32,
              """
              containerLogMaxFiles containerLogMaxWorkers eventBurst eventRecordQPS
              evictionMaxPodGracePeriod healthzPort imageGCHighThresholdPercent
              imageGCLowThresholdPercent iptablesDropBit iptablesMasqueradeBit kubeAPIBurst
              kubeAPIQPS maxParallelImagePulls maxPods nodeLeaseDurationSeconds
              nodeStatusMaxImages oomScoreAdj podsPerCore port readOnlyPort registryBurst
              registryPullQPS reservedMemory/[]/numaNode
              shutdownGracePeriodByPodPriority/[]/priority tlsCurvePreferences/[]
              tracing/samplingRatePerMillion
              """)
          .with(
              INT64,
              """
              maxOpenFiles podPidsLimit
              shutdownGracePeriodByPodPriority/[]/shutdownGracePeriodSeconds
              userNamespaces/idsPerPod
              """)
          .with(QUANTITY, "reservedMemory/[]/limits/{}")
          .with(
              TEXT,
              """
              address allowedUnsafeSysctls/[] authentication/x509/clientCAFile cgroupRoot
              clientCertificateKeyAlgorithm clusterDNS/[] clusterDomain
              configMapAndSecretChangeDetectionStrategy containerLogMaxSize
              containerRuntimeEndpoint contentType cpuManagerPolicy cpuManagerPolicyOptions/{}
              defaultPodSysctls/{} enforceNodeAllocatable/[] evictionHard/{}
              evictionMinimumReclaim/{} evictionSoftGracePeriod/{} evictionSoft/{} hairpinMode
              healthzBindAddress imagePullCredentialsVerificationPolicy imageServiceEndpoint
              kubeReservedCgroup kubeReserved/{} kubeletCgroups memoryManagerPolicy
              memoryReservationPolicy memorySwap/swapBehavior podCIDR podLogsDir
              preloadedImagesVerificationAllowlist/[] providerID qosReserved/{}
              registerWithTaints/[]/effect registerWithTaints/[]/key registerWithTaints/[]/value
              reservedSystemCPUs resolvConf serverCertificateKeyAlgorithm
              showHiddenMetricsForVersion staticPodPath staticPodURL staticPodURLHeader/{}/[]
              systemCgroups systemReservedCgroup systemReserved/{} tlsCertFile
              tlsCipherSuites/[] tlsMinVersion tlsPrivateKeyFile topologyManagerPolicy
              topologyManagerPolicyOptions/{} topologyManagerScope tracing/endpoint
              volumePluginDir
              """);

  static final ConfigSchema KUBE_PROXY =
      ofKind("kubeproxy.config.k8s.io/v1alpha1", "KubeProxyConfiguration")
          .with(oneOf("iptables", "ipvs", "nftables", "kernelspace", "userspace", ""), "mode")
          .with(
              BOOLEAN,
              """
              bindAddressHardFail conntrack/tcpBeLiberal enableProfiling featureGates/{}
              iptables/localhostNodePorts iptables/masqueradeAll ipvs/strictARP
              nftables/masqueradeAll windowsRunAsService winkernel/enableDSR
              winkernel/forwardHealthCheckVip
              """)
          .with(
              DURATION,
              """
              configSyncPeriod conntrack/tcpCloseWaitTimeout conntrack/tcpEstablishedTimeout
              conntrack/udpStreamTimeout conntrack/udpTimeout iptables/minSyncPeriod
              iptables/syncPeriod ipvs/minSyncPeriod ipvs/syncPeriod ipvs/tcpFinTimeout
              ipvs/tcpTimeout ipvs/udpTimeout nftables/minSyncPeriod nftables/syncPeriod
              """)
          .with(NUMBER, "clientConnection/qps")
          .with(
              INT32,
              """
              clientConnection/burst conntrack/maxPerCore conntrack/min iptables/masqueradeBit
              nftables/masqueradeBit oomScoreAdj
              """)
          .with(
              TEXT,
              """
              bindAddress clientConnection/acceptContentTypes clientConnection/contentType
              clientConnection/kubeconfig clusterCIDR detectLocal/bridgeInterface
              detectLocal/interfaceNamePrefix detectLocalMode healthzBindAddress
              hostnameOverride ipvs/excludeCIDRs/[] ipvs/scheduler metricsBindAddress
              nodePortAddresses/[] portRange showHiddenMetricsForVersion winkernel/networkName
              winkernel/rootHnsEndpointName winkernel/sourceVip
              """);

  Optional<Type> typeAt(String place) {
    return Optional.ofNullable(types.get(place));
  }

  String placeOf(String parent, String key) {
    // A key with a slash is an unknown field, and must not pass for a path.
    return types.containsKey(parent + ENTRY)
        ? parent + ENTRY
        : parent + "/" + key.replace('/', '~');
  }

  private static ConfigSchema ofKind(String apiVersion, String kind) {
    return new ConfigSchema(Map.of())
        .with(oneOf(apiVersion), "apiVersion")
        .with(oneOf(kind), "kind")
        .with(TEXT, "logging/format logging/vmodule/[]/filePattern")
        .with(UNSIGNED, "logging/verbosity logging/vmodule/[]/verbosity")
        .with(
            new Type(DURATION.name(), DURATION.takes().or(INT64.takes())), "logging/flushFrequency")
        .with(BOOLEAN, "logging/options/json/splitStream logging/options/text/splitStream")
        .with(QUANTITY, "logging/options/json/infoBufferSize logging/options/text/infoBufferSize");
  }

  /** Gives these paths the type, and types the maps and lists on the way to them. */
  private ConfigSchema with(Type type, String places) {
    Map<String, Type> more = new HashMap<>(types);
    for (String path : places.strip().split("\\s+", -1)) {
      String place = "/" + path;
      more.put(place, type);
      for (int end = 0; end >= 0; end = place.indexOf('/', end + 1)) {
        more.put(place.substring(0, end), place.startsWith(ITEM, end) ? LIST : MAP);
      }
    }
    return new ConfigSchema(Map.copyOf(more));
  }

  private static Type oneOf(String... texts) {
    List<String> allowed = List.of(texts);
    return new Type(
        String.join(" or ", allowed.stream().filter(text -> !text.isEmpty()).toList()),
        value -> value.isTextual() && allowed.contains(value.asText()));
  }

  private static boolean isDuration(JsonNode value) {
    return value.isTextual()
        && GoDuration.parse(
                value.asText().replaceFirst("^[-+]", "").replaceAll("[\\u00b5\\u03bc]s", "us"))
            .isPresent();
  }
}
