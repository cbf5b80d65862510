package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** When a tenant's pods are stopped, to start again at the first request. */
public record Sleep(
    @JsonPropertyDescription(
            "Sleep after this long without use, such as 30m. A tenant with Nodes never sleeps for"
                + " this reason.")
        @Size(max = 40)
        @Nullable String afterIdle,
    @JsonPropertyDescription("Sleep and wake at set times, even with Nodes.")
        @Nullable Schedule schedule,
    @JsonPropertyDescription("Whether a new tenant starts no pod until its first request.")
        @Nullable Boolean startAsleep) {

  public static final String DESCRIPTION =
      "Lets the control plane sleep, without pods, until a request wakes it. With an empty entry it"
          + " sleeps only on the order of kubectl kamaji sleep.";

  public record Schedule(
      @JsonPropertyDescription("When to sleep, as five fields of cron, such as \"0 20 * * 1-5\".")
          @Required
          @Size(max = 200)
          String sleep,
      @JsonPropertyDescription("When to wake, in the same form.") @Required @Size(max = 200)
          String wake,
      @JsonPropertyDescription("The time zone of both, such as Europe/Berlin. Defaults to UTC.")
          @Size(max = 64)
          @Nullable String timeZone) {}
}
