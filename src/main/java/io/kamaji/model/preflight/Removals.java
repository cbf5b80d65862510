package io.kamaji.model.preflight;

import io.kamaji.model.tenant.Component;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The flags, admission plugins and feature gates that Kubernetes has removed, and no longer starts
 * with. Each line of a table begins with the first minor version that lacks the names on it.
 */
final class Removals {
  private static final Map<String, Integer> OF_EVERY_COMPONENT =
      table(
          """
          24 --address --port --experimental-logging-sanitization
          26 --add-dir-header --alsologtostderr --log-backtrace-at --log-dir --log-file
          26 --log-file-max-size --logtostderr --one-output --skip-headers --skip-log-headers
          26 --stderrthreshold
          """);

  private static final Map<String, Integer> OF_API_SERVER =
      table(
          """
          22 --kubelet-https --ssh-keyfile --ssh-user
          24 --enable-swagger-ui --experimental-encryption-provider-config --insecure-bind-address
          24 --insecure-port --target-ram-mb
          25 --service-account-api-audiences
          26 --identity-lease-duration-seconds --identity-lease-renew-interval-seconds
          27 --master-service-namespace
          31 --cloud-provider-gce-l7lb-src-cidrs --cloud-provider-gce-lb-src-cidrs
          33 --cloud-config --cloud-provider
          """);

  private static final Map<String, Integer> OF_CONTROLLER_MANAGER =
      table(
          """
          24 --deployment-controller-sync-period
          25 --deleting-pods-burst --deleting-pods-qps --experimental-cluster-signing-duration
          25 --register-retry-count
          27 --enable-taint-manager --pod-eviction-timeout
          31 --cloud-provider-gce-lb-src-cidrs --horizontal-pod-autoscaler-downscale-delay
          31 --horizontal-pod-autoscaler-upscale-delay --volume-host-allow-local-loopback
          31 --volume-host-cidr-denylist
          37 --concurrent-service-syncs
          """);

  private static final Map<String, Integer> OF_SCHEDULER =
      table(
          """
          22 --algorithm-provider --hard-pod-affinity-symmetric-weight --scheduler-name
          23 --policy-config-file --policy-configmap --policy-configmap-namespace
          23 --use-legacy-policy-config
          28 --lock-object-name --lock-object-namespace
          """);

  private static final Map<String, Integer> ADMISSION_PLUGINS =
      table(
          """
          21 DenyEscalatingExec DenyExecOnPrivileged
          25 PodSecurityPolicy
          30 SecurityContextDeny
          31 PersistentVolumeLabel
          """);

  private static final Map<String, Integer> FEATURE_GATES =
      table(
          """
          27 CSIInlineVolume CSIMigration CSIMigrationAWS CSIMigrationAzureDisk
          27 ControllerManagerLeaderMigration DaemonSetUpdateSurge EphemeralContainers
          27 ExpandCSIVolumes ExpandInUsePersistentVolumes ExpandPersistentVolumes IdentifyPodOS
          27 LocalStorageCapacityIsolation NetworkPolicyEndPort StatefulSetMinReadySeconds
          28 AdvancedAuditing CSIMigrationGCE CSIStorageCapacity DelegateFSGroupToCSIDriver
          28 DevicePlugins DisableAcceleratorUsageMetrics DryRun
          28 EndpointSliceTerminatingCondition KubeletCredentialProviders MixedProtocolLBService
          28 NetworkPolicyStatus PodHasNetworkCondition PodSecurity ServiceIPStaticSubrange
          28 ServiceInternalTrafficPolicy UserNamespacesStatelessPodsSupport
          28 WindowsHostProcessContainers
          29 CSIMigrationvSphere CronJobTimeZone DownwardAPIHugePages GRPCContainerProbe
          29 JobMutableNodeSchedulingDirectives JobTrackingWithFinalizers
          29 LegacyServiceAccountTokenNoAutoGeneration MultiCIDRRangeAllocator OpenAPIV3
          29 ProbeTerminationGracePeriod RetroactiveDefaultStorageClass SeccompDefault
          29 TopologyManager
          30 APISelfSubjectReview CSIMigrationAzureFile ExpandedDNSConfig
          30 ExperimentalHostUserNamespaceDefaulting IPTablesOwnershipCleanup
          30 KubeletPodResources KubeletPodResourcesGetAllocatable
          30 LegacyServiceAccountTokenTracking MinimizeIPTablesRestore ProxyTerminatingEndpoints
          30 RemoveSelfLink SecurityContextDeny
          31 APIPriorityAndFairness CSIMigrationRBD CSINodeExpandSecret
          31 ConsistentHTTPGetHandlers CustomResourceValidationExpressions
          31 DefaultHostNetworkHostPortsInPodTemplates InTreePluginAWSUnregister
          31 InTreePluginAzureDiskUnregister InTreePluginAzureFileUnregister
          31 InTreePluginGCEUnregister InTreePluginOpenStackUnregister InTreePluginRBDUnregister
          31 InTreePluginvSphereUnregister JobReadyPods ReadWriteOncePod
          31 ServiceNodePortStaticSubrange SkipReadOnlyValidationGCE
          32 CloudDualStackNodeIPs DRAControlPlaneController HPAContainerMetrics KMSv2 KMSv2KDF
          32 LegacyServiceAccountTokenCleanUp MinDomainsInPodTopologySpread
          32 NewVolumeManagerReconstruction NodeOutOfServiceVolumeDetach PodHostIPs
          32 ServerSideApply ServerSideFieldValidation StableLoadBalancerNodeSet
          32 ValidatingAdmissionPolicy ZeroLimitedNominalConcurrencyShares
          33 APIListChunking AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint
          33 AppArmor AppArmorFields CPUManager DisableCloudProviders
          33 DisableKubeletCloudCredentialProviders EfficientWatchResumption JobPodFailurePolicy
          33 KubeProxyDrainingTerminatingNodes PDBUnhealthyPodEvictionPolicy
          33 PersistentVolumeLastPhaseTransitionTime RemainingItemCount VolumeCapacityPriority
          33 WatchBookmark
          34 DevicePluginCDIDevices ElasticIndexedJob LegacySidecarContainers
          34 PodDisruptionConditions StatefulSetStartOrdinal
          35 AllowServiceLBStatusOnNonLB ComponentSLIs CronJobsScheduledAnnotation
          35 LoadBalancerIPMode PodIndexLabel ProbeHostPodSecurityStandards
          35 SizeMemoryBackedVolumes StatefulSetAutoDeletePVC StrictCostEnforcementForVAP
          35 StrictCostEnforcementForWebhooks UserNamespacesPodSecurityStandards
          36 CSIMigrationPortworx HonorPVReclaimPolicy InPlacePodVerticalScalingAllocatedStatus
          36 InTreePluginPortworxUnregister MemoryManager ServiceTrafficDistribution
          36 StructuredAuthorizationConfiguration TopologyAwareHints
          36 WatchFromStorageWithoutResourceVersion
          37 APIServerTracing AnonymousAuthConfigurableEndpoints AnyVolumeDataSource
          37 AuthorizeNodeWithSelectors AuthorizeWithSelectors BtreeWatchCache
          37 ConsistentListFromCache GangScheduling JobBackoffLimitPerIndex
          37 JobPodReplacementPolicy JobSuccessPolicy LogarithmicScaleDown
          37 OrderedNamespaceDeletion PodLifecycleSleepAction PodLifecycleSleepActionAllowZero
          37 PreventStaticPodAPIReferences RelaxedDNSSearchValidation
          37 ResilientWatchCacheInitialization RetryGenerateName SchedulerQueueingHints
          37 SidecarContainers StreamingCollectionEncodingToJSON
          37 StreamingCollectionEncodingToProtobuf StructuredAuthenticationConfiguration
          37 WorkloadAwarePreemption
          38 AggregatedDiscoveryRemoveBetaType AllowOverwriteTerminationGracePeriodSeconds
          38 CRDValidationRatcheting CustomResourceFieldSelectors DisableAllocatorDualWrite
          38 DynamicResourceAllocation ExecProbeTimeout InPlacePodVerticalScaling JobManagedBy
          38 KubeletTracing MatchLabelKeysInPodAffinity MultiCIDRServiceAllocator
          38 NFTablesProxyMode NodeSwap PodGroupPreemptionPolicy PodSchedulingReadiness
          38 PreferSameTrafficDistribution RecoverVolumeExpansionFailure RecursiveReadOnlyMounts
          38 RelaxedEnvironmentVariableValidation SeparateTaintEvictionController
          38 ServiceAccountTokenJTI ServiceAccountTokenNodeBinding
          38 ServiceAccountTokenNodeBindingValidation ServiceAccountTokenPodNodeInfo
          38 SupplementalGroupsPolicy SystemdWatchdog WinDSR WinOverlay WindowsHostNetwork
          """);

  private Removals() {}

  static Optional<String> ofFlag(Component component, String flag, int minor) {
    Map<String, Integer> own =
        switch (component) {
          case API_SERVER -> OF_API_SERVER;
          case CONTROLLER_MANAGER -> OF_CONTROLLER_MANAGER;
          case SCHEDULER -> OF_SCHEDULER;
        };
    return fault(flag, own.getOrDefault(flag, OF_EVERY_COMPONENT.get(flag)), minor);
  }

  static Optional<String> ofPlugin(String plugin, int minor) {
    return fault(plugin, ADMISSION_PLUGINS.get(plugin), minor);
  }

  static Optional<String> ofGate(String gate, int minor) {
    return fault("the feature gate " + gate, FEATURE_GATES.get(gate), minor);
  }

  private static Optional<String> fault(String name, @Nullable Integer since, int minor) {
    return since == null || since > minor
        ? Optional.empty()
        : Optional.of(
            name + " was removed in Kubernetes 1." + since + ", which does not start with it");
  }

  private static Map<String, Integer> table(String lines) {
    return lines
        .lines()
        .map(line -> line.split(" ", 2))
        .flatMap(
            line ->
                Stream.of(line[1].split(" "))
                    .map(name -> Map.entry(name, Integer.valueOf(line[0]))))
        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
