package io.kamaji.it.support.store;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.etcd.EtcdDriver;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.TestHost;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real etcd with mutual TLS. Tests look into it with etcdctl, never with the driver. */
public final class Etcd implements AutoCloseable {
  public static final String CURRENT = "etcd";
  public static final String OLD = "etcd-3.4";
  public static final Credential CA = Certificates.issuer().authority("etcd-ca");
  public static final Credential ROOT = Certificates.client(CA, "root");

  private static final Map<String, Etcd> SHARED = new HashMap<>();

  public final HostPort address;
  public final Daemon daemon;

  private final Credential ca;
  private final Credential root;
  private final Path caFile;
  private final Path data = TestHost.folder();

  /** Starts one whose auth is off. */
  public Etcd(String binary) {
    this(binary, TestHost.LOOPBACK);
  }

  /** The same, under another CA than all the others have. */
  public Etcd(String binary, Credential ca) {
    this(binary, ca, TestHost.freeAddress());
  }

  public Etcd(String binary, String host, String... moreFlags) {
    this(binary, CA, new HostPort(host, TestHost.freeAddress().port()), moreFlags);
  }

  private Etcd(String binary, Credential ca, HostPort address, String... moreFlags) {
    this.address = address;
    this.ca = ca;
    root = ca.equals(CA) ? ROOT : Certificates.client(ca, "root");
    caFile = TestHost.file(ca.certificatePem());
    Credential server = Certificates.server(ca, address.host());
    String peer = "http://" + TestHost.freeAddress();
    Stream<String> command =
        Stream.of(
            TestHost.tool(binary),
            "--data-dir=" + data,
            "--listen-client-urls=" + address.url(),
            "--advertise-client-urls=" + address.url(),
            "--listen-peer-urls=" + peer,
            "--initial-advertise-peer-urls=" + peer,
            "--initial-cluster=default=" + peer,
            "--client-cert-auth",
            "--trusted-ca-file=" + caFile,
            "--cert-file=" + TestHost.file(server.certificatePem()),
            "--key-file=" + TestHost.file(server.keyPem()),
            "--heartbeat-interval=20",
            "--election-timeout=200",
            "--bcrypt-cost=4",
            "--unsafe-no-fsync");
    daemon = new Daemon(binary, Stream.concat(command, Stream.of(moreFlags)).toList(), Map.of());
    // Only a member that serves answers this, and a learner does too.
    daemon.awaitUntil(() -> as(root, "", "get", "--consistency=s", "any").status() == 0);
  }

  /** One with auth on that lasts for the whole run. */
  public static synchronized Etcd shared(String binary) {
    return SHARED.computeIfAbsent(
        binary,
        unused -> {
          Etcd etcd = new Etcd(binary);
          etcd.enableAuth();
          return etcd;
        });
  }

  /** An empty one with auth on, whose revision is already this high. */
  public static Etcd startingAt(long revision) {
    Path folder = TestHost.folder();
    try (Etcd seed = new Etcd(CURRENT)) {
      seed.enableAuth();
      seed.run("put", "seed", "");
      seed.run("snapshot", "save", folder.resolve("seed.db").toString());
    }
    String data = "--data-dir=" + folder.resolve("data");
    CommandResult.of(
            List.of(
                TestHost.tool("etcdutl"),
                "snapshot",
                "restore",
                folder.resolve("seed.db").toString(),
                data,
                "--bump-revision=" + revision,
                "--mark-compacted"),
            "")
        .text();
    return new Etcd(CURRENT, TestHost.LOOPBACK, data);
  }

  public static EtcdDriver driver(Credential admin, HostPort... endpoints) {
    return new EtcdDriver(access(admin, endpoints));
  }

  public static StoreAccess access(Credential admin, HostPort... endpoints) {
    return StoreAccess.etcd(
        List.of(endpoints),
        CA.certificatePem(),
        CA,
        new StoreAccess.Client(admin, admin.certificatePem()));
  }

  /** The spec of its DataStore, with everything inline. */
  public ObjectNode spec() {
    ObjectNode spec = Json.object().put("driver", "etcd");
    spec.putArray("endpoints").add(address.toString());
    Map.of("certificateAuthority", ca, "clientCertificate", root)
        .forEach(
            (field, credential) -> {
              StoreServer.inline(
                  spec, "/tlsConfig/" + field + "/certificate", credential.certificatePem());
              StoreServer.inline(spec, "/tlsConfig/" + field + "/privateKey", credential.keyPem());
            });
    return spec;
  }

  /** Ends this one, and starts another at its address, as after the loss of its volumes. */
  public Etcd replacedByEmptyOne() {
    close();
    return new Etcd(CURRENT, ca, address);
  }

  /** Starts a second member, which stays a learner and so refuses linearizable reads. */
  public Etcd addLearner() {
    String peer = "http://" + TestHost.freeAddress();
    String members =
        run("member", "add", "learner", "--learner", "--peer-urls=" + peer)
            .replaceFirst("(?s).*ETCD_INITIAL_CLUSTER=\"([^\"]*)\".*", "$1");
    return new Etcd(
        CURRENT,
        ca,
        TestHost.freeAddress(),
        "--name=learner",
        "--listen-peer-urls=" + peer,
        "--initial-advertise-peer-urls=" + peer,
        "--initial-cluster=" + members,
        "--initial-cluster-state=existing");
  }

  public void enableAuth() {
    run("user", "add", "root", "--no-password");
    run("role", "add", "root");
    run("user", "grant-role", "root", "root");
    run("auth", "enable");
  }

  public String run(String... arguments) {
    return as(root, "", arguments).text();
  }

  public CommandResult asUser(String user, String... arguments) {
    return as(Certificates.client(ca, user), "", arguments);
  }

  public CommandResult as(Credential client, String input, String... arguments) {
    Stream<String> connection =
        Stream.of(
            TestHost.tool("etcdctl"),
            "--endpoints=" + address.url(),
            "--command-timeout=30s",
            "--dial-timeout=30s",
            "--cacert=" + caFile,
            "--cert=" + TestHost.file(client.certificatePem()),
            "--key=" + TestHost.file(client.keyPem()));
    return CommandResult.of(Stream.concat(connection, Stream.of(arguments)).toList(), input);
  }

  /** Writes until etcd raises the alarm NOSPACE. It must have been started with a small quota. */
  public void fill() {
    eventually(
        () ->
            assertThat(as(root, "x".repeat(1_000_000), "put", "filler").stderr())
                .contains("space exceeded"));
  }

  /** Undoes {@link #fill}, by the remedy that the DataStore's status gives. */
  public void free() {
    run(
        "compact",
        "--physical",
        Json.parse(run("del", "filler", "--write-out=json")).at("/header/revision").asText());
    run("defrag");
    run("alarm", "disarm");
  }

  public List<String> users() {
    return run("user", "list").lines().toList();
  }

  public List<String> roles() {
    return run("role", "list").lines().toList();
  }

  public List<String> keys(String prefix) {
    return run("get", "--prefix", "--keys-only", prefix)
        .lines()
        .filter(line -> !line.isEmpty())
        .toList();
  }

  @Override
  public void close() {
    daemon.close();
    // etcd reserves over 100 MB for its log, and a run starts dozens of them.
    TestHost.remove(data);
  }
}
