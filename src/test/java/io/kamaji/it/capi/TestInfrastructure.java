package io.kamaji.it.capi;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.tenant.FakeTenantStatus;
import java.util.List;

/** The infrastructure object of a control plane's Cluster. */
record TestInfrastructure(TestControlPlane plane, String kind) {
  static final String ENDPOINT =
      "{controlPlaneEndpoint: {host: " + FakeTenantStatus.HOST + ", port: 6443}}";

  TestInfrastructure create(String spec) {
    all()
        .create(
            Manifests.yaml(
                "{apiVersion: %s/v1beta1, kind: %s, metadata: {name: %s}, spec: %s}"
                    .formatted(StandInCrds.INFRASTRUCTURE, kind, name(), spec)));
    return this;
  }

  /** Makes the control plane and a Cluster that refers to this, and waits until it is ready. */
  TestInfrastructure run() {
    plane.create("{}", reference()).tenantStatus().run();
    plane.await("{status: {ready: true, initialized: true}}");
    return this;
  }

  /** The spec of a Cluster that refers to this. */
  String reference() {
    return "{infrastructureRef: {apiGroup: %s, kind: %s, name: %s}}"
        .formatted(StandInCrds.INFRASTRUCTURE, kind, name());
  }

  String name() {
    return "under-" + plane.name();
  }

  void patch(String spec) {
    all().patch(name(), "{spec: " + spec + "}");
  }

  JsonNode await(String yaml) {
    return all().awaitHolding(name(), yaml);
  }

  List<String> writes() {
    return plane.writes().stream().filter(path -> path.contains(name())).toList();
  }

  private Resources all() {
    return plane
        .sandbox()
        .in("/apis/" + StandInCrds.INFRASTRUCTURE + "/v1beta1", StandInCrds.plural(kind));
  }
}
