package io.kamaji.it.accidents;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.support.RandomSeed;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.StoredData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Seeded chains of operations and accidents. Each begins without waiting for the last to end, and
 * pods must never run on a store that lacks a write which they acknowledged.
 */
class AccidentChainsIT {
  private static final int STEPS = 12;

  @RegisterExtension
  @Order(1)
  static final Sandbox SANDBOX = Sandbox.withOperator(TenantUnderFaults.OPERATOR_FLAG);

  @RegisterExtension
  @Order(2)
  static final BackupFixture BACKUPS = new BackupFixture(SANDBOX);

  private static StoredData neighbour;
  private static String neighboursEntries;

  @BeforeAll
  static void addSecondStoreAndNeighbour() {
    SANDBOX.addDataStore("second", TenantUnderFaults.STORES.get("second").spec());
    neighbour =
        new StoredData(Etcd.shared(Etcd.CURRENT), SANDBOX.settledTenant("neighbour").schema())
            .start("theirs");
    neighboursEntries = neighbour.entries();
  }

  @Test
  void noMarkerIsLostWithoutADirectOrder() {
    run(0);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void norInFurtherChains(int chain) {
    run(chain);
  }

  private static void run(int chain) {
    Random random = RandomSeed.random(chain);
    TenantUnderFaults tenant = new TenantUnderFaults(SANDBOX, BACKUPS, random);
    // Every kind of step comes at least once.
    List<TenantUnderFaults.Step> steps = new ArrayList<>(List.of(TenantUnderFaults.Step.values()));
    int kinds = steps.size();
    while (steps.size() < STEPS) {
      steps.add(steps.get(random.nextInt(kinds)));
    }
    Collections.shuffle(steps, random);

    for (int done = 0; done < STEPS; done++) {
      try {
        tenant.take(steps.get(done));
        for (int ticks = random.nextInt(8); ticks > 0; ticks--) {
          tenant.runPods();
        }
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("after " + steps.subList(0, done + 1), e);
      }
    }

    tenant.wakeAndCheck(steps.toString());
    assertThat(neighbour.entries()).isEqualTo(neighboursEntries);
  }
}
