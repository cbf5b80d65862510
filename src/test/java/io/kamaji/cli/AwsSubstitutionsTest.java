package io.kamaji.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.oracle.svm.core.annotate.TargetClass;
import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class AwsSubstitutionsTest {
  /** They are internal to the SDK, and otherwise only a native build would notice a change. */
  @Test
  void eachReplacesAMethodThatTheSdkHas() throws NoSuchMethodException {
    assertThat(AwsSubstitutions.class.getDeclaredClasses()).isNotEmpty();
    for (Class<?> substitution : AwsSubstitutions.class.getDeclaredClasses()) {
      Class<?> target = substitution.getAnnotation(TargetClass.class).value();
      for (Method method : substitution.getDeclaredMethods()) {
        assertThat(
                target
                    .getDeclaredMethod(method.getName(), method.getParameterTypes())
                    .getReturnType())
            .isEqualTo(method.getReturnType());
      }
    }
  }
}
