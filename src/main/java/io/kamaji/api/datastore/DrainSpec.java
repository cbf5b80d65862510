package io.kamaji.api.datastore;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The order to empty a store. */
public record DrainSpec(
    @JsonPropertyDescription("The DataStores that may take the tenants.") @EmptyIfAbsent
        List<String> targets,
    @JsonPropertyDescription(
            "The labels that those DataStores must have. Without this and targets, any store with"
                + " the same driver may take them.")
        @Nullable LabelSelector selector,
    @JsonPropertyDescription("How many tenants move at a time.") @Default("2") @Min(1) @Max(20)
        int concurrency,
    @JsonPropertyDescription(
            "How long each tenant's copy stays in this store, such as 90m. It counts from the end"
                + " of the move, or from the start of the drain if that is later.")
        @Default("24h")
        @Pattern("^0$|^([0-9]{1,5}(s|m|h)){1,3}$")
        String removeCopiesAfter) {}
