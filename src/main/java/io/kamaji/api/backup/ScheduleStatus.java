package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a schedule's backups are going. */
public record ScheduleStatus(
    @JsonPropertyDescription(
            "Ready is false while the schedule is invalid, lacks its tenant, location or key, or"
                + " its newest backup has failed or is stuck.")
        @EmptyIfAbsent
        List<Condition> conditions,
    @JsonPropertyDescription("The last time for which a backup was started.")
        @Nullable String lastScheduled,
    @JsonPropertyDescription("When the newest completed backup ended.")
        @Nullable String lastCompleted,
    @JsonPropertyDescription("The number of backups that it keeps.") @Nullable Integer keep) {

  public static final ScheduleStatus EMPTY = new ScheduleStatus(List.of(), null, null, null);
}
