package io.kamaji.model.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RestoreRulesTest {
  /** These are stored with tenants, so no release may compute others. */
  @Test
  void fingerprintsStayAsTheyWereStored() {
    TenantRestore restore =
        Json.read(
            Json.parse(
                """
                {"metadata": {"namespace": "team", "name": "once", "uid": "any"},
                 "spec": {"tenant": "example", "backup": "night", "overwrite": true,
                          "keySecret": {"name": "key", "key": "key"}}}
                """),
            TenantRestore.class);

    assertThat(RestoreHistory.parse("0000000000000000,junk,4f6be584ebd90a78").has(restore))
        .isTrue();
    assertThat(RestoreHistory.fingerprintOfAttempt(restore)).isEqualTo("5b3fed0e15f33ecb");
  }

  @Test
  void theLatestArchiveIsOfTheOnlyClusterOrOfTheNamedOne() {
    ArchiveEntry empty = entry("empty", "b", 10);
    ArchiveEntry newest = entry("newest", "a", 10);
    ArchiveEntry older = entry("older", "a", 900);

    assertThat(LatestArchive.of(List.of(newest, older), Optional.empty())).isEqualTo(newest);
    assertThat(LatestArchive.of(List.of(empty, newest, older), Optional.of("a"))).isEqualTo(newest);
    assertThatThrownBy(() -> LatestArchive.of(List.of(), Optional.empty()))
        .hasMessageContaining("no archive");
  }

  @Test
  void archivesThatDoNotNameTheirClusterRaiseADoubtOnlyByTheirSize() {
    ArchiveEntry old = entry("old", null, 900);

    assertThat(LatestArchive.of(List.of(entry("like", "a", 800), old), Optional.empty()).archive())
        .isEqualTo("like");
    for (ArchiveEntry newest : List.of(entry("small", null, 10), entry("named", "a", 10))) {
      assertThatThrownBy(() -> LatestArchive.of(List.of(newest, old), Optional.empty()))
          .hasMessageContainingAll(newest.archive(), "old (cluster unknown");
    }
  }

  @Test
  void aLoadBalancerGetsFiveMinutesToGiveTheOldAddress() {
    Instant made = Instant.parse("2030-01-01T00:00:00Z");
    Service pending =
        new ServiceBuilder()
            .withNewMetadata()
            .withCreationTimestamp(made.toString())
            .endMetadata()
            .build();
    Service served =
        pending
            .edit()
            .withNewStatus()
            .withNewLoadBalancer()
            .addNewIngress()
            .withIp("192.0.2.1")
            .endIngress()
            .endLoadBalancer()
            .endStatus()
            .build();

    assertThat(PreviousAddress.isOverdue(pending, made.plusSeconds(299))).isFalse();
    assertThat(PreviousAddress.isOverdue(pending, made.plusSeconds(301))).isTrue();
    assertThat(PreviousAddress.isOverdue(served, made.plusSeconds(301))).isFalse();
  }

  private static ArchiveEntry entry(String name, @Nullable String cluster, long bytes) {
    return new ArchiveEntry(name, "2030-01-01T00:00:00Z", bytes, null, cluster, null, null);
  }
}
