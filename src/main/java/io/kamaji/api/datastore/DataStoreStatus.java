package io.kamaji.api.datastore;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operator reports about a store. */
public record DataStoreStatus(
    @JsonPropertyDescription("Generation of the spec that was judged.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription(
            "Whether the spec is valid, and the store lets the operator in, takes writes and is of"
                + " a supported version.")
        @Required
        boolean ready,
    @JsonPropertyDescription(
            "The tenants on this store, as NAMESPACE/NAME. It cannot be deleted while there are"
                + " any.")
        @EmptyIfAbsent
        List<String> usedBy,
    @JsonPropertyDescription(
            "Whether the store is valid, reachable, writable and supported; for etcd also whether"
                + " it has auth on, keeps tenants apart, is free of alarms, has room and has"
                + " healthy members.")
        @EmptyIfAbsent
        List<Condition> conditions,
    @JsonPropertyDescription(
            "The size of an etcd. It changes only on a large move; the metrics follow every"
                + " second.")
        @Nullable SpaceStatus space,
    @JsonPropertyDescription("The ceiling for each tenant in bytes, if one applies.")
        @Nullable Long tenantCeiling,
    @JsonPropertyDescription("The tenants that have met a limit of this store.") @EmptyIfAbsent
        List<Restriction> restrictions,
    @JsonPropertyDescription("The progress of spec.drain.") @Nullable DrainStatus drain,
    @JsonPropertyDescription("What kubectl get shows.") @Nullable Summary summary) {
  public record Summary(
      @JsonPropertyDescription("The length of usedBy.") int tenants,
      @JsonPropertyDescription(
              "For etcd, its file and quota. For other stores, the sum of their tenants' live"
                  + " values.")
          @Nullable String size) {}

  public static final DataStoreStatus EMPTY =
      new DataStoreStatus(null, false, List.of(), List.of(), null, null, List.of(), null, null);
  public static final String VALIDATION = "kamaji.clastix.io/DataStoreValidation";
  public static final String REACHABLE = "kamaji.clastix.io/DataStoreReachable";
  public static final String WRITABLE = "kamaji.clastix.io/DataStoreWritable";
  public static final String SUPPORTED = "kamaji.clastix.io/DataStoreSupported";
  public static final String AUTH_ENABLED = "kamaji.clastix.io/DataStoreAuthEnabled";
  public static final String ISOLATES_TENANTS = "kamaji.clastix.io/DataStoreIsolatesTenants";
  public static final String ALARM_FREE = "kamaji.clastix.io/DataStoreAlarmFree";
  public static final String MEMBERS_HEALTHY = "kamaji.clastix.io/DataStoreMembersHealthy";
  public static final String HAS_ROOM = "kamaji.clastix.io/DataStoreHasRoom";
  public static final String DRAINED = "kamaji.clastix.io/DataStoreDrained";
  public static final String ALLOWED_DELETION = "kamaji.clastix.io/DataStoreAllowedDeletion";
}
