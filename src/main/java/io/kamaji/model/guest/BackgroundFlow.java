package io.kamaji.model.guest;

import io.kamaji.api.flowcontrol.FlowSchema;
import io.kamaji.api.flowcontrol.FlowSchema.Subject;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.model.sleep.UseSample;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.GuestPlan;
import java.util.List;
import java.util.stream.Stream;

/**
 * The FlowSchema under which an API server counts the calls that go on in an unused tenant, and
 * that none of Kubernetes' own schemas sets apart from those of people.
 */
final class BackgroundFlow {
  /** Just before kube-system-service-accounts, whose priority level these controllers keep. */
  private static final int PRECEDENCE = 890;

  /** The controllers that repeat the API's discovery twice a minute. */
  private static final List<String> POLLING_CONTROLLERS =
      List.of("generic-garbage-collector", "resourcequota-controller", "horizontal-pod-autoscaler");

  private BackgroundFlow() {}

  static GuestPlan plan(Tenant tenant) {
    List<Subject> routineCallers =
        Stream.concat(
                Stream.of(Leaves.BACKGROUND_USER, Leaves.KONNECTIVITY_USER).map(Subject::user),
                POLLING_CONTROLLERS.stream()
                    .map(name -> Subject.serviceAccount(GuestObjects.KUBE_SYSTEM, name)))
            .toList();
    List<String> all = List.of("*");
    var theirCalls =
        new FlowSchema.Rule(
            routineCallers,
            List.of(new FlowSchema.ResourceRule(all, all, all, all, /* clusterScope= */ true)),
            List.of(new FlowSchema.PathRule(all, all)));
    var scrapes =
        new FlowSchema.Rule(
            List.of(Subject.group("system:authenticated")),
            List.of(),
            List.of(new FlowSchema.PathRule(List.of("get"), List.of("/metrics", "/metrics/*"))));
    FlowSchema schema = new FlowSchema();
    schema.setMetadata(GuestObjects.clusterWide(UseSample.BACKGROUND_SCHEMA));
    schema.setSpec(
        new FlowSchema.Spec(
            PRECEDENCE,
            new FlowSchema.Named("workload-high", null),
            new FlowSchema.Distinguisher("ByUser"),
            List.of(theirCalls, scrapes)));
    return GuestObjects.addon(
        tenant.sleep().isEnabled(), List.of(GuestPlan.Item.of("sleep", schema)));
  }
}
