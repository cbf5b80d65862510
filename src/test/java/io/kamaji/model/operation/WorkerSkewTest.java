package io.kamaji.model.operation;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.value.Worker;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerSkewTest {
  private static Optional<Verdict> objection(String wanted, List<Worker> workers) {
    return WorkerSkew.objection(KubernetesVersion.parse(wanted).orElseThrow(), workers);
  }

  @ParameterizedTest
  @CsvSource({
    "1.34.0,v1.31.0,false",
    "1.34.0,v1.30.14,true",
    "1.34.0,v1.30.2+k3s1,true",
    "1.27.0,v1.25.0,false",
    "1.27.0,v1.24.9,true",
    "1.34.0,'',false"
  })
  void aKubeletMayLagByThreeMinorsAndByTwoBefore128(String wanted, String kubelet, boolean held) {
    assertThat(objection(wanted, List.of(new Worker("a", kubelet))).isPresent()).isEqualTo(held);
  }

  @Test
  void theMessageNamesTheFirstWorkersAndCountsTheRest() {
    List<Worker> workers =
        IntStream.range(10, 40)
            .mapToObj(number -> new Worker("node-" + number, "v1." + number + ".0"))
            .toList();

    assertThat(objection("1.34.0", workers).orElseThrow().message())
        .contains("1.31 or newer", "node-10 (v1.10.0)", "node-19 (v1.19.0) and 11 more.");
  }
}
