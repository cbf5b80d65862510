package io.kamaji.model.backup;

import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import java.util.ArrayList;
import java.util.List;

/** What a restore says when it has completed. */
public final class RestoreOutcome {
  private RestoreOutcome() {}

  public static String message(RestoreStatus status, TenantControlPlane tenant) {
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "The tenant has the archive's data"
            + (status.pki() == RestoreStatus.Pki.New ? ", under a PKI of its own." : "."));
    RestoreStatus.Clients clients = status.clients();
    if (clients == null) {
      return sentences.get(0);
    }
    // A tenant that stayed in place has kept its address, whether or not the archive has it.
    if (clients.previousEndpoint() != null || status.pki() == RestoreStatus.Pki.Archived) {
      PreviousAddress.notice(
              clients.previousEndpoint(), tenant.statusOrEmpty().controlPlaneEndpoint())
          .ifPresent(sentences::add);
    }
    if (clients.watchersNeedRestart()) {
      sentences.add(
          "Its revision may be below one that its watchers have seen, so restart the kubelets and"
              + " every controller that runs in it, unless they have listed again. Its condition"
              + " WatchesResumed names the Nodes that have not.");
    }
    return String.join(" ", sentences);
  }
}
