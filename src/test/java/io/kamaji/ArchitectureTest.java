package io.kamaji;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.theClass;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.controller.shared.keys.KeySource;
import io.kamaji.controller.shared.keys.WebhookAuthority;
import io.kamaji.controller.shared.tenant.RunningImports;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.SpecRules;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.kamaji");
  private static final String[] PURE = packages("api", "json", "limit", "model", "pki", "value");
  private static final String[] EDGE = packages("backup", "datastore", "guest", "kube");

  /** Caches of the API server, connections, metrics and work queues, which carry no decisions. */
  private static final Predicate<JavaClass> PLUMBING =
      resideInAnyPackage(packages("datastore", "kube", "metrics", "runtime"));

  private static final int MOST_FILES_IN_A_PACKAGE = 22;

  @Test
  void noPackagesDependOnEachOtherInACycle() {
    slices().matching("io.kamaji.(**)").should().beFreeOfCycles().check(CODE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"src/main/java", "src/test/java"})
  void noPackageIsTooLargeToTakeIn(Path root) throws IOException {
    assertThat(sourcesByFolder(root))
        .isNotEmpty()
        .allSatisfy(
            (folder, files) ->
                assertThat(files).as("%s", folder).isLessThanOrEqualTo(MOST_FILES_IN_A_PACKAGE));
  }

  /** Unit tests are left out, since they share the package of what they test. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "src/main/java",
        "src/test/java/io/kamaji/bench",
        "src/test/java/io/kamaji/e2e",
        "src/test/java/io/kamaji/it"
      })
  void everyPackageSaysItsJob(Path root) throws IOException {
    assertThat(sourcesByFolder(root).keySet())
        .isNotEmpty()
        .allSatisfy(
            folder -> assertThat(folder.resolve("package-info.java")).content().contains("/**"));
  }

  @Test
  void pureCodeReachesNothingOutside() {
    noClasses()
        .that()
        .resideInAnyPackage(PURE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "jakarta..",
            "io.quarkus..",
            "io.vertx..",
            "io.javaoperatorsdk..",
            "io.fabric8.kubernetes.client.dsl..")
        .orShould()
        .dependOnClassesThat(
            resideInAPackage("io.kamaji..")
                .and(resideOutsideOfPackages(PURE))
                .and(resideOutsideOfPackages("io.kamaji.config..")))
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(KubernetesClient.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(UUID.class, "randomUUID")
        .orShould()
        .callConstructor(SecureRandom.class)
        .check(CODE);
  }

  @Test
  void everyTenantHasBeenValidated() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Tenant.class, SpecRules.class)
        .should()
        .callConstructor(Tenant.class, Tenant.class.getConstructors()[0].getParameterTypes())
        .check(CODE);
  }

  @Test
  void nothingUsesWhatQuarkusRemovesFromTheExecutable() {
    noClasses().should().dependOnClassesThat().haveSimpleName("VertxHttpClientFactory").check(CODE);
  }

  /** Classes are initialised when the executable is built, which would fix the seed. */
  @Test
  void noRandomGeneratorIsStatic() {
    noFields().that().haveRawType(assignableTo(Random.class)).should().beStatic().check(CODE);
  }

  @Test
  void pkiKnowsNoKubernetes() {
    noClasses()
        .that()
        .resideInAPackage("io.kamaji.pki..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.fabric8..", "io.kamaji.api..")
        .check(CODE);
  }

  @Test
  void theEdgeKnowsNoModel() {
    noClasses()
        .that()
        .resideInAnyPackage(EDGE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages("model", "controller"))
        .check(CODE);
  }

  @Test
  void theBasicPackagesKnowNothingThatIsBuiltOnThem() {
    String[] basic = packages("api", "config", "json", "limit", "pki", "value");
    noClasses()
        .that()
        .resideInAnyPackage(basic)
        .should()
        .dependOnClassesThat(resideInAPackage("io.kamaji..").and(resideOutsideOfPackages(basic)))
        .check(CODE);
  }

  /** Conditions are the one part of the model that every kind has. */
  @Test
  void theRuntimeKnowsNothingAboutTenants() {
    noClasses()
        .that()
        .resideInAPackage("io.kamaji.runtime..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    packages("api.*", "backup", "controller", "datastore", "guest", "model"))
                .and(resideOutsideOfPackages("io.kamaji.model.condition"))
                .or(assignableTo(CustomResource.class)))
        .check(CODE);
  }

  @Test
  void noControllerUsesTheClassesOfAnother() {
    slices()
        .matching("io.kamaji.controller.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(alwaysTrue(), resideInAPackage("io.kamaji.controller.shared.."))
        .check(CODE);
  }

  /** State in a shared class would be a channel that the rule above cannot see. */
  @Test
  void sharedClassesHoldNoStateButThatListedHere() {
    noFields()
        .that()
        .areDeclaredInClassesThat(
            resideInAPackage("io.kamaji.controller.shared..")
                .and(
                    not(
                        belongToAnyOf(
                            RunningImports.class, KeySource.class, WebhookAuthority.class))))
        .should()
        .notBeFinal()
        .orShould()
        .haveRawType(
            assignableTo(Collection.class)
                .or(assignableTo(Map.class))
                .or(resideInAPackage("java.util.concurrent..")))
        .check(CODE);
  }

  @Test
  void theOnlyChannelInMemoryRunsFromARestoreToItsTenant() {
    theClass(RunningImports.class)
        .should()
        .onlyHaveDependentClassesThat()
        .haveNameMatching(".*\\.(RestoreReconciler|RestoreHold|TenantRemoval)")
        .check(CODE);
  }

  /**
   * What one controller leaves in a bean's memory for another is lost in a restart and shows in no
   * object. So every bean that can change, and that two controllers reach, in whatever package,
   * needs a reason here.
   */
  @Test
  void controllersTalkOnlyThroughTheApiServer() {
    Map<JavaClass, Set<String>> usersOfBeans = new HashMap<>();
    for (JavaClass type : CODE.that(resideInAPackage("io.kamaji.controller.*.."))) {
      String controller = type.getPackageName().split("\\.", -1)[3];
      if (!controller.equals("shared")) {
        for (JavaClass bean : beansReachedFrom(type)) {
          usersOfBeans.computeIfAbsent(bean, unused -> new HashSet<>()).add(controller);
        }
      }
    }

    assertThat(usersOfBeans.keySet())
        .filteredOn(bean -> usersOfBeans.get(bean).size() > 1 && canChange(bean, new HashSet<>()))
        .extracting(JavaClass::getSimpleName)
        .containsExactlyInAnyOrder(
            // Spare keys, any of which is as good as another.
            "KeySource",
            // A deletion waits for a restore's last write, and that write ends with the process.
            "RunningImports");
  }

  /** The beans that a class uses, and those that they use in turn. */
  private static Set<JavaClass> beansReachedFrom(JavaClass start) {
    Set<JavaClass> reached = new HashSet<>();
    Deque<JavaClass> unvisited = new ArrayDeque<>(List.of(start));
    while (!unvisited.isEmpty()) {
      for (Dependency dependency : unvisited.pop().getDirectDependenciesFromSelf()) {
        JavaClass target = dependency.getTargetClass();
        if (isBean(target) && reached.add(target)) {
          unvisited.add(target);
        }
      }
    }
    return reached;
  }

  /** Whether it has a variable or a container, in itself or in a part that is not a bean. */
  private static boolean canChange(JavaClass type, Set<JavaClass> visited) {
    if (PLUMBING.test(type) || type.isRecord() || type.isEnum() || !visited.add(type)) {
      return false;
    }
    for (JavaField field : type.getAllFields()) {
      if (field.getModifiers().contains(JavaModifier.STATIC)) {
        continue;
      }
      JavaClass part = field.getRawType();
      if (!field.getModifiers().contains(JavaModifier.FINAL)
          || part.isAssignableTo(Collection.class)
          || part.isAssignableTo(Map.class)
          || (part.getPackageName().startsWith("java.util.concurrent")
              && !part.isAssignableTo(Executor.class))
          || (CODE.contain(part.getName()) && !isBean(part) && canChange(part, visited))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isBean(JavaClass type) {
    return type.isAnnotatedWith(Singleton.class) || type.isAnnotatedWith(ApplicationScoped.class);
  }

  private static Map<Path, Long> sourcesByFolder(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(file -> file.toString().endsWith(".java") && !file.endsWith("package-info.java"))
          .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()));
    }
  }

  private static String[] packages(String... names) {
    return Stream.of(names).map(name -> "io.kamaji." + name + "..").toArray(String[]::new);
  }
}
