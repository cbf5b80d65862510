package io.kamaji.api.fleet;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.kamaji.api.tenant.ClassTemplate;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a class gives, to whom, and how fast a change spreads. */
public record ClassSpec(
    @JsonPropertyDescription(
            "The namespaces whose tenants may have this class; an empty selector means all. Their"
                + " users get whatever the template holds, with no further rights.")
        @Required
        LabelSelector namespaceSelector,
    @JsonPropertyDescription("What each tenant gets, unless its own spec says otherwise.")
        @Default("{}")
        ClassTemplate template,
    @JsonPropertyDescription("How a change of the template reaches the tenants.") @Default("{}")
        WavePlan rollout) {

  public record WavePlan(
      @JsonPropertyDescription(
              "A tenant is in the first stage that matches its labels. Those that match none come"
                  + " last.")
          @Size(max = 20)
          @EmptyIfAbsent
          List<WaveStage> stages,
      @JsonPropertyDescription("How long to wait after each stage, such as 1h.")
          @Default("5m")
          @Size(max = 40)
          String afterStage,
      @JsonPropertyDescription(
              "How long a tenant may take to come back Ready before the wave halts.")
          @Default("10m")
          @Size(max = 40)
          String timeout,
      @JsonPropertyDescription("When tenants may be given a change. Defaults to any time.")
          @Nullable Window window) {}

  public record WaveStage(
      @JsonPropertyDescription("The stage's name in status.") @Required @Size(min = 1, max = 63)
          String name,
      @JsonPropertyDescription("The labels of its tenants.") @Required
          LabelSelector tenantSelector) {}

  public record Window(
      @JsonPropertyDescription("When it opens, as five fields of cron, such as \"0 2 * * 1-4\".")
          @Required
          @Size(max = 200)
          String start,
      @JsonPropertyDescription("How long it stays open, such as 3h.") @Required @Size(max = 40)
          String duration,
      @JsonPropertyDescription("The time zone of start, such as Europe/Berlin. Defaults to UTC.")
          @Size(max = 64)
          @Nullable String timeZone) {}
}
