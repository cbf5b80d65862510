package io.kamaji.model.workload;

import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeatureGatesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          v1.33.4 | etcd       | []                                               | ""
          v1.34.0 | etcd       | []                                               | ListFromCacheSnapshot=false
          v1.38.2 | etcd       | []                                               | ListFromCacheSnapshot=false
          v1.39.0 | etcd       | []                                               | ""
          v1.34.3 | PostgreSQL | []                                               | ""
          v1.34.3 | NATS       | [--feature-gates=A=true]                         | A=true
          v1.34.3 | etcd       | [--etcd-compaction-interval=5m]                  | ListFromCacheSnapshot=false
          v1.34.3 | etcd       | ['--feature-gates=A=true,B=false']               | ListFromCacheSnapshot=false A=true,B=false
          v1.34.3 | etcd       | ['--feature-gates=kube:A=true']                  | kube:ListFromCacheSnapshot=false kube:A=true
          v1.34.3 | etcd       | [--feature_gates, 'A=true, ListFromCacheSnapshot=true'] | A=true, ListFromCacheSnapshot=true
          v1.34.3 | etcd       | ['--feature-gates=kube:ListFromCacheSnapshot=true'] | kube:ListFromCacheSnapshot=true
          v1.34.3 | etcd       | [--emulated-version=kube=1.32]                   | ""
          v1.35.0 | etcd       | [--emulated-version=1.34]                        | ListFromCacheSnapshot=false
          """)
  void snapshotsAreOffWhereTheyWouldNeverExpire(
      String version, DataStoreSpec.Kind driver, String extraArgs, String expected) {
    Tenant tenant =
        tenant(
            spec("kubernetes.version", version),
            spec("controlPlane.deployment.extraArgs.apiServer", extraArgs));

    List<String> args = ComponentFlags.of(tenant, Component.API_SERVER, PodInputs.blank(driver));

    assertThat(String.join(" ", Flags.valuesOf("--feature-gates", args))).isEqualTo(expected);
  }
}
