package io.kamaji.model.validation;

import io.kamaji.api.tenant.NetworkProfile;
import io.kamaji.api.tenant.PatchOperation;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Networks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The defaults that a CRD cannot express, as a patch for a tenant that is being created. */
public final class Defaults {
  private Defaults() {}

  public static List<PatchOperation> patch(TenantSpec spec, Optional<String> defaultDataStore) {
    List<PatchOperation> patch = new ArrayList<>();
    if (Text.given(spec.dataStore()).isEmpty() && spec.dataStoreSelector() == null) {
      defaultDataStore.ifPresent(name -> patch.add(PatchOperation.add("/spec/dataStore", name)));
    }
    NetworkProfile profile = spec.networkProfile();
    Networks networks = Networks.of(profile);
    if (profile.serviceCidrs().isEmpty()) {
      patch.add(PatchOperation.add("/spec/networkProfile/serviceCidrs", networks.serviceCidrs()));
    }
    if (profile.podCidrs().isEmpty()) {
      patch.add(PatchOperation.add("/spec/networkProfile/podCidrs", networks.podCidrs()));
    }
    if (profile.dnsServiceIPs().isEmpty()) {
      patch.add(PatchOperation.add("/spec/networkProfile/dnsServiceIPs", networks.dnsAddresses()));
    }
    return patch;
  }
}
