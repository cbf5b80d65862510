package io.kamaji.it.chart;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the chart asks of whoever takes over a release of Kamaji's whose etcd is too old. */
class TakeoverChoiceIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final String CHOICE = "kamaji-etcd.datastore.sharedByTrustedParties";
  private static final String RELEASE =
      """
      {apiVersion: v1, kind: List, items: [
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: kamaji, annotations: %1$s},
         spec: {selector: {matchLabels: {app: kamaji}}, template: {metadata: {labels: {app: kamaji}},
           spec: {containers: [{name: manager, image: clastix/kamaji, command: [/kamaji]}]}}}},
        {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: kamaji-etcd, annotations: %1$s},
         spec: {selector: {matchLabels: {app.kubernetes.io/name: kamaji-etcd}},
           template: {metadata: {labels: {app.kubernetes.io/name: kamaji-etcd}}, spec: {
             containers: [{name: etcd, image: 'etcd:v3.6.12', args: ['kamaji-etcd-0.kamaji-etcd.%2$s.svc.cluster.local:2380']}],
             volumes: [{name: certs, secret: {secretName: kamaji-etcd-certs}}]}}}},
        {apiVersion: v1, kind: Secret, metadata: {name: kamaji-etcd-certs}, stringData: {ca.key: key}},
        {apiVersion: v1, kind: Secret, metadata: {name: kamaji-etcd-root-client-certs}}]}
      """;

  @BeforeAll
  static void leaveWhatKamajisChartMakes() {
    String inRelease =
        "{meta.helm.sh/release-name: kamaji, meta.helm.sh/release-namespace: %s}"
            .formatted(SANDBOX.namespace);
    ApiServer.kubectl(
            Manifests.yaml(RELEASE.formatted(inRelease, SANDBOX.namespace)).toString(),
            "create",
            "--namespace=" + SANDBOX.namespace,
            "--filename=-")
        .text();
    Resources.DATASTORES.create(
        Manifests.merged(
            Manifests.merged(
                Manifests.dataStore(
                    "default", SANDBOX.namespace, "keys", List.of(TestHost.freeAddress())),
                "{metadata: {annotations: null}}"),
            "{metadata: {annotations: " + inRelease + "}}"));
  }

  @Test
  void withNoAnswerNothingIsRendered() {
    assertThat(render().refusal()).contains(CHOICE, "3.6.12");
    assertThat(render("--set=" + CHOICE + "=yes").refusal()).contains("true or false");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eitherAnswerIsWrittenOnTheDataStore(boolean trusted) {
    assertThat(render("--set=" + CHOICE + "=" + trusted).text())
        .contains("kamaji.clastix.io/shared-by-trusted-parties: \"" + trusted + "\"");
  }

  @Test
  void anUpgradeOfEtcdNeedsNoAnswer() {
    assertThat(render("--set=kamaji-etcd.image.tag=v3.6.14").text())
        .doesNotContain("shared-by-trusted-parties");
    assertThat(render("--set=kamaji-etcd.image.tag=v3.7.0").refusal()).contains(CHOICE);
  }

  private static CommandResult render(String... flags) {
    return Helm.templateIn(SANDBOX.namespace, Helm.CHART, flags);
  }
}
