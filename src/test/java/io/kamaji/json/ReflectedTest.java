package io.kamaji.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.kamaji.api.PatchOperation;
import io.kamaji.api.capi.ControlPlaneSpec;
import io.kamaji.api.capi.ControlPlaneStatus;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.gateway.GatewayStatus;
import io.kamaji.api.generator.GeneratorSpec;
import io.kamaji.api.generator.GeneratorStatus;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.api.tenant.TenantStatus;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Finds in seconds what would otherwise fail only in the native executable. */
class ReflectedTest {
  @Test
  void everyTypeInAResourceIsRegistered() {
    Set<Class<?>> reached = new HashSet<>();
    Deque<JavaClass> waiting =
        new ArrayDeque<>(
            new ClassFileImporter()
                .importClasses(
                    TenantSpec.class,
                    TenantStatus.class,
                    DataStoreSpec.class,
                    DataStoreStatus.class,
                    ControlPlaneSpec.class,
                    ControlPlaneStatus.class,
                    GeneratorSpec.class,
                    GeneratorStatus.class));
    while (!waiting.isEmpty()) {
      Class<?> type = waiting.remove().reflect();
      if (type.getName().startsWith("io.kamaji.") && reached.add(type) && !type.isEnum()) {
        new ClassFileImporter()
            .importClass(type)
            .getFields()
            .forEach(field -> waiting.addAll(field.getType().getAllInvolvedRawTypes()));
      }
    }

    assertThat(reached)
        .contains(PatchOperation.Op.class, GatewayStatus.AccessPoint.class)
        .allMatch(Reflected::includes);
  }

  public static final class Plain {
    public int value;
  }

  @Test
  void aTypeOutsideTheRuleFailsOnTheJvmToo() {
    assertThatThrownBy(() -> Json.write(new Plain()))
        .hasMessageContaining(Plain.class.getName() + " would be unknown");
    assertThatThrownBy(() -> Json.read(Json.object(), Plain.class))
        .hasMessageContaining("would be unknown");
  }

  @Test
  void everyResourceFileIsInTheExecutable() throws IOException {
    Properties settings = new Properties();
    settings.load(
        new StringReader(Files.readString(Path.of("src/main/resources/application.properties"))));
    PathMatcher included =
        FileSystems.getDefault()
            .getPathMatcher(
                "glob:{" + settings.getProperty("quarkus.native.resources.includes") + "}");
    Path classes = Path.of("target/classes");

    try (Stream<Path> files = Files.walk(classes)) {
      // Quarkus compiles its own settings in.
      assertThat(
              files
                  .filter(Files::isRegularFile)
                  .map(classes::relativize)
                  .filter(file -> !file.toString().matches(".*\\.class|application.properties")))
          .isNotEmpty()
          .allMatch(included::matches);
    }
  }
}
