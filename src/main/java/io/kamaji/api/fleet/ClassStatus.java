package io.kamaji.api.fleet;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.tenant.ClassTemplate;
import io.kamaji.json.EmptyIfAbsent;
import io.kamaji.json.Json;
import io.kamaji.pki.Digests;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far a class's template has come. With the tenants' own status, it is all that a wave has. */
public record ClassStatus(
    @JsonPropertyDescription("Generation of the spec that this is about.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription(
            "RolledOut says whether every tenant has the template, or what the wave waits for.")
        @EmptyIfAbsent
        List<Condition> conditions,
    @JsonPropertyDescription("How many tenants have the class.") int tenants,
    @JsonPropertyDescription(
            "How many of them have the spec's template, and are no longer trying it.")
        int updated,
    @JsonPropertyDescription("The same counts for each stage.") @EmptyIfAbsent
        List<StageCount> stages,
    @JsonPropertyDescription("The first twenty tenants that the wave has passed over.")
        @EmptyIfAbsent
        List<Skipped> skipped,
    @JsonPropertyDescription("Where the wave stands.") @Nullable Position wave,
    @JsonPropertyDescription("The last template whose wave ended. New tenants get this one.")
        @Nullable Revision current,
    @JsonPropertyDescription("The one before it.") @Nullable Revision previous) {
  public static final String ROLLED_OUT = "RolledOut";
  public static final ClassStatus EMPTY =
      new ClassStatus(null, List.of(), 0, 0, List.of(), List.of(), null, null, null);

  public record Revision(
      @JsonPropertyDescription("A hash of the template.") @Required String id,
      @JsonPropertyDescription("The class's spec.template at that revision.") @Required
          ClassTemplate template) {
    public static Revision of(ClassTemplate template) {
      return new Revision(
          Digests.sha256(Json.writeSorted(Json.tree(template))).substring(0, 10), template);
    }
  }

  public record Position(
      @JsonPropertyDescription("The revision of the spec's template.") @Required String revision,
      @JsonPropertyDescription("The stage that it has reached, counted from 0.") int stage,
      @JsonPropertyDescription("When the last tenant of that stage was done.")
          @Nullable String stageEnded) {}

  public record StageCount(
      @JsonPropertyDescription("The stage's name.") @Required String name,
      @JsonPropertyDescription("How many tenants it has.") int tenants,
      @JsonPropertyDescription("How many of them are done.") int updated) {}

  public record Skipped(
      @JsonPropertyDescription("The tenant, as NAMESPACE/NAME.") @Required String tenant,
      @JsonPropertyDescription("Why it keeps its revision.") @Required String reason) {}
}
