package io.kamaji.model.guest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.value.PreservedField;

/** Keeps a workload's image if it is a later release of the one that we would run. */
record NewerImage() implements PreservedField {
  private static final String CONTAINER = "/spec/template/spec/containers/0";

  @Override
  public void carry(JsonNode live, ObjectNode wanted) {
    String theirs = live.at(CONTAINER + "/image").asText();
    String ours = wanted.at(CONTAINER + "/image").asText();
    boolean newer =
        KubernetesVersion.ofImage(theirs)
                .flatMap(found -> KubernetesVersion.ofImage(ours).map(found::compareTo))
                .orElse(0)
            > 0;
    if (newer && theirs.startsWith(ours.substring(0, ours.lastIndexOf(':') + 1))) {
      wanted.withObject(CONTAINER).put("image", theirs);
    }
  }
}
