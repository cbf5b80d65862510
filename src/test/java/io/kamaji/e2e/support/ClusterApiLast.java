package io.kamaji.e2e.support;

import java.util.Comparator;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;

/** Runs last the classes that need Cluster API, which hack/test compiles while the others run. */
public final class ClusterApiLast implements ClassOrderer {
  @Override
  public void orderClasses(ClassOrdererContext context) {
    context
        .getClassDescriptors()
        .sort(
            Comparator.comparing(
                test -> test.getTestClass().getName(),
                Comparator.comparing((String name) -> name.startsWith("io.kamaji.e2e.capi."))
                    .thenComparing(Comparator.naturalOrder())));
  }
}
