package io.kamaji.bench;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.etcd.EtcdDriver;
import io.kamaji.it.support.InParallel;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.value.StoreNames;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The least that provisioning takes: one RSA key, one etcd user, and objects that are ready-made.
 */
final class FleetFloor {
  private static final List<Function<Fleet, Resources>> KINDS =
      List.of(
          fleet -> fleet.tenants,
          fleet -> fleet.secrets,
          fleet -> fleet.configMaps,
          fleet -> fleet.services,
          fleet -> fleet.deployments);

  private record Template(Function<Fleet, Resources> kind, String json) {}

  private final List<Template> templates = new ArrayList<>();

  /** Copies the objects that an operator made for the first tenant. */
  FleetFloor(Fleet provisioned) {
    for (Function<Fleet, Resources> kind : KINDS) {
      kind.apply(provisioned).list().stream()
          .filter(object -> Manifests.nameOf(object).matches(Fleet.name(0) + "(-.*)?"))
          .map(Manifests::backupOf)
          .map(
              object ->
                  object.at("/spec/clusterIP").isMissingNode()
                      ? object
                      : Manifests.merged(object, "{spec: {clusterIP: null, clusterIPs: null}}"))
          .forEach(object -> templates.add(new Template(kind, object.toString())));
    }
  }

  void provision(Fleet fleet, int count) {
    try (EtcdDriver etcd = Etcd.driver(Etcd.ROOT, fleet.store.address)) {
      InParallel.forEach(
          0,
          count,
          index -> {
            String name = Fleet.name(index);
            KeyPairGenerator rsa = TestHost.unchecked(() -> KeyPairGenerator.getInstance("RSA"));
            rsa.initialize(2048);
            rsa.generateKeyPair();
            // Each change of a user fails the others in flight.
            synchronized (etcd) {
              etcd.provision(
                  new Claim(
                      new StoreNames(name, name),
                      Fleet.NAMESPACE,
                      name,
                      name,
                      name,
                      Claim.Takes.NOTHING),
                  "");
            }
            for (Template template : templates) {
              Resources kind = template.kind().apply(fleet);
              String json = template.json().replace('"' + Fleet.name(0), '"' + name);
              kind.server().send("POST", kind.path(), "application/json", json).accepted();
            }
          });
    }
  }
}
