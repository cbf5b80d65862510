package io.kamaji.it.support;

import io.kamaji.it.support.store.Etcd;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The kube-apiserver of a run, started on first use. With no kubelet and no controllers, no pod
 * ever runs, nothing is garbage collected, and the operator never dials a tenant.
 */
public final class ApiServer {
  public static final Credential CA = Certificates.issuer().authority("management");
  public static final HostPort ADDRESS = TestHost.freeAddress();
  public static final Credential OPERATOR = Certificates.client(CA, "operator", "system:masters");

  private static final String SERVICES = "192.0.2.0/24";
  private static final String TOKEN = UUID.randomUUID().toString();
  private static final Path AUDIT_LOG = TestHost.file("");
  private static final Path KUBECTL_CACHE = TestHost.folder();
  private static final Path ADMIN_KUBECONFIG =
      kubeconfig(ADDRESS, CA, Certificates.client(CA, "admin", "system:masters"));

  /** Logged on arrival, so a write is in the log before anyone can see its effect. */
  private static final String AUDIT_POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [ResponseStarted, ResponseComplete]
      rules:
        - {level: Metadata, users: [operator], verbs: [create, update, patch, delete]}
      """;

  public static final Running MAIN = start(ADDRESS, SERVICES, AUDIT_POLICY, AUDIT_LOG);
  public static final Http HTTP = MAIN.http();

  private ApiServer() {}

  /** Another cluster, which trusts the same users. */
  static Running startAnother() {
    return start(TestHost.freeAddress(), SERVICES, AUDIT_POLICY, TestHost.file(""));
  }

  public static Path kubeconfig(HostPort server, Credential ca, Credential user) {
    return TestHost.file(
        """
        apiVersion: v1
        kind: Config
        current-context: it
        contexts: [{name: it, context: {cluster: it, user: it}}]
        clusters: [{name: it, cluster: {server: "%s", certificate-authority: "%s"}}]
        users: [{name: it, user: {client-certificate: "%s", client-key: "%s"}}]
        """
            .formatted(
                server.url(),
                TestHost.file(ca.certificatePem()),
                TestHost.file(user.certificatePem()),
                TestHost.file(user.keyPem())));
  }

  public static CommandResult kubectl(String input, String... arguments) {
    Stream<String> connection =
        Stream.of(
            TestHost.tool("kubectl"),
            "--kubeconfig=" + ADMIN_KUBECONFIG,
            "--cache-dir=" + KUBECTL_CACHE);
    return CommandResult.of(Stream.concat(connection, Stream.of(arguments)).toList(), input);
  }

  /** The path of each write that an operator has sent, even one that changed nothing. */
  public static List<String> operatorWrites() {
    String log = TestHost.read(AUDIT_LOG);
    return log.substring(0, log.lastIndexOf('\n') + 1)
        .lines()
        .map(line -> Json.parse(line).path("requestURI").asText())
        .toList();
  }

  public static Running start(
      HostPort address, String services, String auditPolicy, Path auditLog) {
    Etcd etcd = new Etcd(Etcd.CURRENT);
    Credential serving = Certificates.loopbackServer(CA);
    Path signingKey = TestHost.file(serving.keyPem());
    Path certificate = TestHost.file(serving.certificatePem());
    Daemon daemon =
        new Daemon(
            "kube-apiserver",
            List.of(
                TestHost.tool("kube-apiserver"),
                "--etcd-servers=" + etcd.address.url(),
                "--etcd-cafile=" + TestHost.file(Etcd.CA.certificatePem()),
                "--etcd-certfile=" + TestHost.file(Etcd.ROOT.certificatePem()),
                "--etcd-keyfile=" + TestHost.file(Etcd.ROOT.keyPem()),
                "--bind-address=" + address.host(),
                "--advertise-address=" + address.host(),
                "--secure-port=" + address.port(),
                // A loopback address is not a valid endpoint.
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=" + services,
                "--authorization-mode=RBAC",
                "--client-ca-file=" + TestHost.file(CA.certificatePem()),
                "--token-auth-file=" + TestHost.file(TOKEN + ",test,test,system:masters\n"),
                "--tls-cert-file=" + certificate,
                "--tls-private-key-file=" + signingKey,
                "--service-account-issuer=" + address.url(),
                "--service-account-key-file=" + certificate,
                "--service-account-signing-key-file=" + signingKey,
                "--audit-policy-file=" + TestHost.file(auditPolicy),
                "--audit-log-path=" + auditLog),
            Map.of());
    Http http = Http.secure(address, CA.certificate(), Map.of("Authorization", "Bearer " + TOKEN));
    daemon.awaitUntil(() -> http.get("/readyz").isSuccess());
    return new Running(address, http, daemon, etcd);
  }

  public record Running(HostPort address, Http http, Daemon daemon, Etcd etcd) {
    public void stop() {
      daemon.close();
      etcd.daemon.close();
    }
  }
}
