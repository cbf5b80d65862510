package io.kamaji.it.support.tenant;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.SecretProjection;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.json.Json;
import io.kamaji.model.tenant.Flags;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A real API server on loopback, with the flags and the files of a tenant's Deployment. */
public final class DeployedApiServer implements AutoCloseable {
  public final Daemon daemon;

  /** Signed in as an administrator. */
  public final Http http;

  /** The given flags come last, and so win. */
  public DeployedApiServer(TestTenant tenant, String... flags) {
    PodSpec pod =
        Json.read(
            tenant.sandbox().deployments.get(tenant.name()).at("/spec/template/spec"),
            PodSpec.class);
    Map<String, Path> files = new HashMap<>();
    pod.getVolumes().stream()
        .filter(volume -> volume.getName().equals("etc-kubernetes-pki"))
        .flatMap(volume -> volume.getProjected().getSources().stream())
        .map(VolumeProjection::getSecret)
        .forEach(secret -> files.putAll(filesOf(tenant.sandbox(), secret)));
    List<String> command =
        new ArrayList<>(
            List.of(TestHost.tool("kube-apiserver"), "--bind-address=" + TestHost.LOOPBACK));
    for (String flag : pod.getContainers().get(0).getArgs()) {
      String[] parts = flag.split("=", 2);
      command.add(files.containsKey(parts[1]) ? parts[0] + "=" + files.get(parts[1]) : flag);
    }
    command.addAll(List.of(flags));
    daemon = new Daemon("tenant-apiserver", command, Map.of());

    List<String> ports = Flags.valuesOf("--secure-port", command);
    Credential ca = Certificates.in(tenant.secret("ca"), "ca");
    http =
        Http.signedIn(
            new HostPort(TestHost.LOOPBACK, Integer.parseInt(ports.get(ports.size() - 1))),
            ca.certificate(),
            Certificates.client(ca, "admin", "system:masters"),
            Map.of());
    daemon.awaitUntil(() -> http.get("/readyz").isSuccess());
  }

  @Override
  public void close() {
    daemon.close();
  }

  private static Map<String, Path> filesOf(Sandbox sandbox, SecretProjection secret) {
    Map<String, Path> files = new HashMap<>();
    secret
        .getItems()
        .forEach(
            item ->
                files.put(
                    "/etc/kubernetes/pki/" + item.getPath(),
                    TestHost.file(sandbox.secret(secret.getName()).text(item.getKey()))));
    return files;
  }
}
