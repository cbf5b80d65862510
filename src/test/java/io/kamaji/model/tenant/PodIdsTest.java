package io.kamaji.model.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodIdsTest {
  @ParameterizedTest
  @CsvSource({
    "1000/10, '2000/10,3000/10', 1000, 2000",
    "1000-1009, '', 1000, 1000",
    "0/10, 0/10, 65532, 65532",
    "9999999999/10, '', 65532, 65532",
    "'', 2000/10, 65532, 65532"
  })
  void theFirstOfEachRangeIsTakenButNeverRoot(String users, String groups, long user, long group) {
    PodIds ids =
        PodIds.assignedTo(
            new NamespaceBuilder()
                .withNewMetadata()
                .addToAnnotations("openshift.io/sa.scc.uid-range", users)
                .addToAnnotations("openshift.io/sa.scc.supplemental-groups", groups)
                .endMetadata()
                .build());

    assertThat(ids).extracting(PodIds::user, PodIds::group).containsExactly(user, group);
  }
}
