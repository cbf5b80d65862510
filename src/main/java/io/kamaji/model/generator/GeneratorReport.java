package io.kamaji.model.generator;

import io.kamaji.api.generator.GeneratorStatus;
import io.kamaji.api.generator.GeneratorStatus.Fault;
import io.kamaji.api.generator.KubeconfigGenerator;
import java.util.ArrayList;
import java.util.List;

/** A generator's status, whose size does not grow with the fleet or with the spec. */
public final class GeneratorReport {
  private static final int MOST_FAULTS = 20;
  private static final int LONGEST_MESSAGE = 500;

  private GeneratorReport() {}

  /** Takes one fault for each selected tenant that has no good kubeconfig. */
  public static GeneratorStatus of(KubeconfigGenerator generator, int tenants, List<Fault> faults) {
    List<Fault> shown = new ArrayList<>();
    faults.stream()
        .limit(MOST_FAULTS)
        .forEach(fault -> shown.add(brief(fault.resource(), fault.message())));
    if (faults.size() > MOST_FAULTS) {
      shown.add(
          new Fault(
              generator.getMetadata().getName(),
              "Tenants with a fault that is not listed: " + (faults.size() - MOST_FAULTS) + "."));
    }
    return new GeneratorStatus(
        generator.getMetadata().getGeneration(),
        tenants,
        tenants - faults.size(),
        List.copyOf(shown));
  }

  /** For a fault of the generator itself, which serves nobody until that is corrected. */
  public static GeneratorStatus stopped(KubeconfigGenerator generator, int tenants, String cause) {
    return new GeneratorStatus(
        generator.getMetadata().getGeneration(),
        tenants,
        0,
        List.of(brief(generator.getMetadata().getName(), cause)));
  }

  // Half a surrogate pair would come back changed, and status would never rest.
  private static Fault brief(String resource, String message) {
    return new Fault(
        resource,
        message.codePointCount(0, message.length()) <= LONGEST_MESSAGE
            ? message
            : message.substring(0, message.offsetByCodePoints(0, LONGEST_MESSAGE)) + "...");
  }
}
