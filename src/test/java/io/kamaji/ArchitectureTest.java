package io.kamaji;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.theClass;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.controller.shared.keys.KeySource;
import io.kamaji.controller.shared.keys.WebhookAuthority;
import io.kamaji.controller.shared.tenant.RunningImports;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.SpecRules;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.kamaji");
  private static final String[] PURE = {"io.kamaji.api..", "io.kamaji.pki..", "io.kamaji.model.."};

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
            "io.fabric8.kubernetes.client.dsl..",
            "io.kamaji.kube..",
            "io.kamaji.datastore..",
            "io.kamaji.guest..",
            "io.kamaji.backup..",
            "io.kamaji.controller..")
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
        .resideInAnyPackage(
            "io.kamaji.kube..", "io.kamaji.datastore..", "io.kamaji.guest..", "io.kamaji.backup..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.kamaji.model..", "io.kamaji.controller..")
        .check(CODE);
  }

  @Test
  void controllersTalkOnlyThroughTheApiServer() {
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

  @Test
  void theRuntimeKnowsNoKind() {
    noClasses()
        .that()
        .resideInAPackage("io.kamaji.runtime..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.kamaji.controller..").or(assignableTo(CustomResource.class)))
        .check(CODE);
  }
}
