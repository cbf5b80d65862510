package io.kamaji.it.support.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.datastore.StoredKey;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import io.kamaji.value.SecretData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and writes as an API server does: with a tenant's credentials, on etcd or through kine. */
public final class TenantSession implements AutoCloseable {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\((\\w+)\\)");

  private final BiFunction<String, String[], CommandResult> etcdctl;
  private final String prefix;
  private final Optional<Daemon> kine;

  private TenantSession(
      BiFunction<String, String[], CommandResult> etcdctl, String prefix, Optional<Daemon> kine) {
    this.etcdctl = etcdctl;
    this.prefix = prefix;
    this.kine = kine;
  }

  static TenantSession on(Etcd etcd, Login login, String schema) {
    Credential client = Certificates.client(Etcd.CA, login.user());
    return new TenantSession(
        (input, arguments) -> etcd.as(client, input, arguments),
        "/" + schema + "/",
        Optional.empty());
  }

  public static TenantSession throughKine(StoreServer server, String endpoint) {
    List<String> command = new ArrayList<>(List.of("--endpoint=" + endpoint));
    if (server.security() != StoreServer.Security.PLAIN) {
      command.add("--ca-file=" + TestHost.file(StoreServer.CA.certificatePem()));
    }
    if (server.security() == StoreServer.Security.MUTUAL_TLS) {
      command.add("--cert-file=" + TestHost.file(StoreServer.CLIENT.certificatePem()));
      command.add("--key-file=" + SqlServer.ownerOnly(TestHost.file(StoreServer.CLIENT.keyPem())));
    }
    return throughKine(command, Map.of());
  }

  /** Plays the kubelet for this container of the tenant's pods, with its variables and files. */
  public static TenantSession throughKineOf(TestTenant tenant, JsonNode container) {
    SecretData config = tenant.secret("datastore-config");
    SecretData certificate = tenant.secret("datastore-certificate");
    Path files = TestHost.folder();
    for (String name : certificate.encoded().keySet()) {
      TestHost.unchecked(() -> Files.writeString(files.resolve(name), certificate.text(name)));
    }
    UnaryOperator<String> expanded =
        text ->
            VARIABLE
                .matcher(text.replace("/certs/", files + "/"))
                .replaceAll(found -> Matcher.quoteReplacement(config.text(found.group(1))));
    return throughKine(
        Manifests.texts(container.path("args")).stream()
            .filter(flag -> !flag.contains("-address="))
            .map(expanded)
            .toList(),
        container
            .path("env")
            .valueStream()
            .collect(
                Collectors.toMap(
                    variable -> variable.path("name").asText(),
                    variable -> expanded.apply(variable.path("value").asText()))));
  }

  private static TenantSession throughKine(List<String> flags, Map<String, String> environment) {
    HostPort address = TestHost.freeAddress();
    Stream<String> program =
        Stream.of(TestHost.tool("kine"), "--listen-address=" + address, "--metrics-bind-address=0");
    Daemon kine = new Daemon("kine", Stream.concat(program, flags.stream()).toList(), environment);
    kine.awaitUntil(() -> kine.log().contains("Kine available"));
    List<String> connection =
        List.of(
            TestHost.tool("etcdctl"),
            "--endpoints=http://" + address,
            "--dial-timeout=30s",
            "--command-timeout=30s");
    return new TenantSession(
        (input, arguments) ->
            CommandResult.of(
                Stream.concat(connection.stream(), Stream.of(arguments)).toList(), input),
        StoredKey.PREFIX,
        Optional.of(kine));
  }

  public CommandResult tryPut(String key, String value) {
    return etcdctl.apply(value, new String[] {"put", prefix + key, "--write-out=json"});
  }

  /** Gives the write's revision. */
  public long put(String key, String value) {
    return Json.parse(tryPut(key, value).text()).at("/header/revision").asLong();
  }

  public void putExpiring(String key, String value, long seconds) {
    long lease = run("", "lease", "grant", Long.toString(seconds)).path("ID").asLong();
    run(value, "put", prefix + key, "--lease=" + Long.toHexString(lease));
  }

  /** In the one form that kine takes. */
  public void delete(String key) {
    String steps = "mod(\"KEY\") = \"%d\"\n\ndel KEY\n\nget KEY\n\n";
    JsonNode answer =
        run(
            steps.formatted(entry(key).path("mod_revision").asLong()).replace("KEY", prefix + key),
            "txn");
    assertThat(answer.path("succeeded").asBoolean()).as("%s is deleted", key).isTrue();
  }

  /** Missing if there is no such key. */
  public JsonNode entry(String key) {
    return run("", "get", prefix + key).at("/kvs/0");
  }

  public String get(String key) {
    return decoded(entry(key).path("value"));
  }

  /** The names under a folder such as "pods/". */
  public List<String> keys(String folder) {
    return run("", "get", "--prefix", "--keys-only", prefix + folder)
        .path("kvs")
        .valueStream()
        .map(entry -> decoded(entry.path("key")).substring(prefix.length()))
        .toList();
  }

  public long revision() {
    return run("", "get", "--prefix", prefix + "nothing/").at("/header/revision").asLong();
  }

  @Override
  public void close() {
    kine.ifPresent(Daemon::close);
  }

  private JsonNode run(String input, String... arguments) {
    String[] all =
        Stream.concat(Stream.of(arguments), Stream.of("--write-out=json")).toArray(String[]::new);
    return Json.parse(etcdctl.apply(input, all).text());
  }

  private static String decoded(JsonNode base64) {
    return new String(Base64.getDecoder().decode(base64.asText()), UTF_8);
  }
}
