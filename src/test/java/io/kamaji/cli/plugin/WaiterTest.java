package io.kamaji.cli.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.model.Manifests;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class WaiterTest {
  @Test
  void theOperatorIsDoubtedOnlyOnceItHasHadTimeToSeeAChange() {
    String unseen = Waiter.readiness(Manifests.resource());

    assertThat(Waiter.withHint(Duration.ofSeconds(1), unseen)).doesNotContain("operator runs");
    assertThat(Waiter.withHint(Duration.ofMinutes(1), unseen)).contains("operator runs");
    assertThat(Waiter.withHint(Duration.ofMinutes(1), "Copying.")).isEqualTo("Copying.");
  }
}
