package io.kamaji.it.support.tenant;

import static io.kamaji.it.backup.RestoreFixture.ETCD;
import static io.kamaji.it.backup.RestoreFixture.entries;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Sandbox;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A sleeping tenant whose data no test may change. Register it after the sandbox. */
public final class UnrelatedTenant implements BeforeAllCallback, AfterEachCallback {
  private final Sandbox sandbox;
  private MovingTenant created;
  private String data;

  public UnrelatedTenant(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    created = MovingTenant.create(sandbox, 0);
    data = entries(ETCD, created.schema());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    assertThat(entries(ETCD, created.schema())).as("the neighbour's data").isEqualTo(data);
  }

  public TestTenant tenant() {
    return created.tenant();
  }
}
