package io.kamaji.cli.plugin;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.view.TenantReport;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "status",
    description =
        "Shows a tenant's conditions, certificates and use of its DataStore, and what blocks it.")
public final class StatusCommand extends TenantCommand {
  @Mixin OutputOption output;

  private final Set<String> unreadable = new TreeSet<>();

  @Override
  public void run(ManagementCluster cluster) {
    TenantControlPlane tenant = cluster.tenant(name);
    List<TenantReport.Expiry> certificates = new ArrayList<>();
    for (TenantSecret kind : TenantSecret.values()) {
      boolean isAuthority = kind == TenantSecret.CA || kind == TenantSecret.FRONT_PROXY_CA;
      if (isAuthority || kind.certificateFormat().isPresent()) {
        ifAllowed("Secrets", () -> cluster.find(Secret.class, kind.nameFor(name)))
            .flatMap(secret -> TenantReport.Expiry.of(kind, secret))
            .ifPresent(certificates::add);
      }
    }
    var stores = cluster.client.resources(DataStore.class);
    Optional<DataStore> store =
        new TenantStorageState(tenant)
            .boundOrRequestedStore()
            .map(stores::withName)
            .flatMap(found -> ifAllowed("DataStores", () -> Optional.ofNullable(found.get())));
    TenantReport report = TenantReport.of(tenant, certificates, store, List.copyOf(unreadable));
    print(output.write(report, () -> TerminalText.tree(StatusTree.of(report, Instant.now()))));
  }

  private <T> Optional<T> ifAllowed(String what, Supplier<Optional<T>> read) {
    try {
      return read.get();
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      unreadable.add(what);
      return Optional.empty();
    }
  }
}
