package io.kamaji.it.support.tenant;

import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.pki.Pem;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;

/** A real API server in place of a tenant's pod, with its Secrets and its place in an etcd. */
public final class TenantApiServer implements AutoCloseable {
  final Daemon daemon;
  public final Http http;

  /** The tenant's address must be a loopback one. */
  public TenantApiServer(TestTenant tenant, Etcd etcd) {
    HostPort address =
        new HostPort(TestHost.LOOPBACK, tenant.get().at("/spec/networkProfile/port").asInt());
    String token = UUID.randomUUID().toString();
    BiFunction<String, String, Path> file =
        (secret, entry) -> TestHost.file(tenant.secret(secret).text(entry));
    daemon =
        new Daemon(
            "tenant-apiserver",
            List.of(
                TestHost.tool("kube-apiserver"),
                "--etcd-servers=" + etcd.address.url(),
                "--etcd-prefix=/" + tenant.schema(),
                "--etcd-cafile=" + file.apply("datastore-certificate", "ca.crt"),
                "--etcd-certfile=" + file.apply("datastore-certificate", "server.crt"),
                "--etcd-keyfile=" + file.apply("datastore-certificate", "server.key"),
                "--etcd-compaction-interval=0",
                "--bind-address=" + address.host(),
                "--advertise-address=" + address.host(),
                "--secure-port=" + address.port(),
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--authorization-mode=RBAC",
                "--allow-privileged",
                "--client-ca-file=" + file.apply("ca", "ca.crt"),
                "--requestheader-client-ca-file="
                    + file.apply("front-proxy-ca-certificate", "front-proxy-ca.crt"),
                "--requestheader-allowed-names=front-proxy-client",
                "--requestheader-username-headers=X-Remote-User",
                "--requestheader-group-headers=X-Remote-Group",
                "--token-auth-file=" + TestHost.file(token + ",test,test,system:masters\n"),
                "--tls-cert-file=" + file.apply("api-server-certificate", "apiserver.crt"),
                "--tls-private-key-file=" + file.apply("api-server-certificate", "apiserver.key"),
                "--service-account-issuer=" + address.url(),
                "--service-account-key-file=" + file.apply("sa-certificate", "sa.pub"),
                "--service-account-signing-key-file=" + file.apply("sa-certificate", "sa.key")),
            Map.of());
    http =
        Http.secure(
            address,
            Pem.certificates(tenant.secret("ca").text("ca.crt")).get(0),
            Map.of("Authorization", "Bearer " + token));
    daemon.awaitUntil(() -> http.get("/readyz").isSuccess());
  }

  /** The part of a spec that gives a tenant an address for such a server. */
  public static String networkProfile() {
    return "networkProfile: {address: %s, port: %d}"
        .formatted(TestHost.LOOPBACK, TestHost.freeAddress().port());
  }

  /** Whether one of the operator's webhooks stops an administrator from labelling this object. */
  public boolean blocksUpdateOf(String path) {
    Http.Answer answer =
        http.send(
            "PATCH",
            path + "?dryRun=All",
            "application/merge-patch+json",
            Manifests.yaml("{metadata: {labels: {edited: 'true'}}}").toString());
    return !answer.isSuccess() && answer.body().contains(".kamaji.clastix.io");
  }

  @Override
  public void close() {
    daemon.close();
  }
}
