package io.kamaji.model.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.kamaji.api.backup.ArchiveListing;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.ListingStatus;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.generator.GeneratorStatus;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Reports in a resource's status that the resource cannot be read. The status is edited as a JSON
 * tree, so that fields which this release does not understand stay as they are.
 */
public final class UnreadableStatus {
  public static final String REASON = "Unreadable";

  /** For the kinds whose status needs a phase, the one to give a resource that has none yet. */
  private static final Map<Class<?>, Enum<?>> FIRST_PHASES =
      Map.of(
          TenantBackup.class, BackupStatus.Phase.Pending,
          TenantRestore.class, RestoreStatus.Phase.Verifying,
          ArchiveListing.class, ListingStatus.Phase.Failed);

  private UnreadableStatus() {}

  public static String message(String fault) {
    return fault
        + ". Nothing is done with this object until that is corrected, or the release that wrote"
        + " it runs again.";
  }

  /** The stored status, with the fault written where this kind of resource reports faults. */
  public static ObjectNode of(HasMetadata resource, JsonNode stored, String fault, Instant now) {
    ObjectNode status = stored instanceof ObjectNode object ? object.deepCopy() : Json.object();
    String message = message(fault);
    Enum<?> phase = FIRST_PHASES.get(resource.getClass());
    if (phase != null) {
      status.putIfAbsent("phase", Json.tree(phase));
      return status.put("message", message);
    }
    if (resource instanceof KubeconfigGenerator) {
      return status.set(
          "errors",
          Json.tree(List.of(new GeneratorStatus.Fault(resource.getMetadata().getName(), message))));
    }
    String type = resource instanceof KamajiControlPlane ? "Available" : Stage.READY;
    if (resource instanceof DataStore) {
      type = DataStoreStatus.VALIDATION;
      status.put("ready", false);
    }
    replace(
        status.withArrayProperty("conditions"),
        new Conditions(List.of(), resource.getMetadata().getGeneration(), now)
            .of(type, Verdict.no(REASON, message)));
    return status;
  }

  private static void replace(ArrayNode conditions, Condition wanted) {
    for (JsonNode old : conditions) {
      if (old.path("type").asText().equals(wanted.getType())
          && old.path("message").asText().equals(wanted.getMessage())
          && old.path("observedGeneration").asLong() == wanted.getObservedGeneration()) {
        return;
      }
    }
    conditions.removeIf(old -> old.path("type").asText().equals(wanted.getType()));
    conditions.add(Json.tree(wanted));
  }
}
