package io.kamaji.model.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.Manifests;
import io.kamaji.model.validation.SpecRules;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ClassBackupsTest {
  private final TenantControlPlane backedUp =
      Classes.tenantWith("{backup: {schedule: '@daily', location: vault}}");
  private final TenantControlPlane inPlainClass = Classes.tenantWith("{}");
  private final TenantControlPlane inNoClass = Manifests.resource("spec: {className: ''}");

  @Test
  void anEditThatEndsTheBackupsOfAClassIsWarnedOf() {
    assertThat(warning(backedUp, inNoClass).orElseThrow()).contains("ends the backups");
    assertThat(warning(backedUp, inPlainClass)).isPresent();
  }

  @Test
  void noOtherEditIs() {
    assertThat(warning(backedUp, backedUp)).isEmpty();
    assertThat(warning(inNoClass, backedUp)).isEmpty();
    assertThat(warning(inPlainClass, inNoClass)).isEmpty();
  }

  private static Optional<String> warning(TenantControlPlane before, TenantControlPlane after) {
    return new ClassBackups(SpecRules.validate(after)).warningOnChangeFrom(before);
  }
}
