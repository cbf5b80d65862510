package io.kamaji.datastore;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.kamaji.api.datastore.DataStoreSpec;
import org.junit.jupiter.api.Test;

/** Keeps the places that a new driver must change few, and known. */
class DriverBoundaryTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.kamaji");

  /** A switch counts too: the compiler reads its constants in a nested class. */
  @Test
  void onlyTheCapabilityTableAndKineNameAKindOfStore() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.kamaji.datastore..")
        .and()
        .haveNameNotMatching(".*\\.(DataStoreSpec|DriverCapabilities|Kine)(\\$.*)?")
        .should()
        .accessFieldWhere(
            describe(
                "the field is a kind of store",
                access -> access.getTargetOwner().isEquivalentTo(DataStoreSpec.Kind.class)))
        .check(CODE);
  }

  /** The chart's own etcd is always an etcd, and the native build registers SQL's TLS classes. */
  @Test
  void otherCodeReachesADriverOnlyThroughItsInterface() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.kamaji.datastore..", "io.kamaji.controller.etcd")
        .and()
        .doNotHaveSimpleName("NativeFeature")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.kamaji.datastore.etcd", "io.kamaji.datastore.sql", "io.kamaji.datastore.nats")
        .check(CODE);
  }
}
