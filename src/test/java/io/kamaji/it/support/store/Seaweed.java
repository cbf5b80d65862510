package io.kamaji.it.support.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real S3 server behind TLS, with one bucket and one login. The tests reach it with curl. */
public final class Seaweed implements AutoCloseable {
  public static final String ACCESS_KEY = "tester";
  public static final String SECRET_KEY = "s3/secret+key";
  private static final String BUCKET = "archives";

  private final Credential ca = Certificates.issuer().authority("s3");
  public final HostPort address;
  private final Daemon daemon;

  public Seaweed(String host) {
    address = new HostPort(host, TestHost.freeAddress().port());
    Credential server = Certificates.server(ca, host);
    String identities =
        "{identities: [{name: tester, actions: [Admin, Read, List, Write], credentials: [{accessKey: %s, secretKey: %s}]}]}"
            .formatted(ACCESS_KEY, SECRET_KEY);
    List<String> command =
        new ArrayList<>(
            List.of(
                TestHost.tool("weed"),
                "-logtostderr",
                "server",
                "-s3",
                "-dir=" + TestHost.folder(),
                "-ip=" + host,
                "-ip.bind=" + host,
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=64",
                "-master.raftHashicorp",
                "-volume.max=100",
                "-volume.minFreeSpace=0",
                "-s3.port.iceberg=0",
                "-s3.port.https=" + address.port(),
                "-s3.config=" + TestHost.file(Manifests.yaml(identities).toString()),
                "-s3.cert.file=" + TestHost.file(server.certificatePem()),
                "-s3.key.file=" + TestHost.file(server.keyPem())));
    for (String part : List.of("master", "volume", "filer", "s3")) {
      command.add("-%s.port=%d".formatted(part, TestHost.freeAddress().port()));
      command.add("-%s.port.grpc=%d".formatted(part, TestHost.freeAddress().port()));
    }
    daemon = new Daemon("weed", command, Map.of());
    daemon.awaitUntil(() -> curl("", "--request", "PUT").status() == 0);
    daemon.awaitUntil(
        () -> curl("/probe", "--upload-file", TestHost.file("probe").toString()).status() == 0);
  }

  /** A BackupLocation for one namespace, whose Secret "s3" has the login. */
  public ObjectNode location(String name, String namespace) {
    return (ObjectNode)
        Manifests.yaml(
            """
            apiVersion: kamaji.clastix.io/v1alpha1
            kind: BackupLocation
            metadata: {name: %s}
            spec:
              namespaces: [%s]
              s3:
                endpoint: %s
                bucket: %s
                prefix: fleet
                certificateAuthority: %s
                credentialsSecret: {namespace: %2$s, name: s3}
            """
                .formatted(
                    name, namespace, address.url(), BUCKET, Json.write(ca.certificatePem())));
  }

  public byte[] read(String namespace, String archive) {
    Path file = TestHost.file("");
    curl("/fleet/" + namespace + "/" + archive, "--output", file.toString()).text();
    return TestHost.unchecked(() -> Files.readAllBytes(file));
  }

  public boolean has(String namespace, String archive) {
    return curl("?list-type=2")
        .text()
        .contains("<Key>fleet/" + namespace + "/" + archive + "</Key>");
  }

  public void write(String namespace, String archive, byte[] content) {
    Path file = TestHost.unchecked(() -> Files.write(TestHost.file(""), content));
    curl("/fleet/" + namespace + "/" + archive, "--upload-file", file.toString()).text();
  }

  public void delete(String namespace, String archive) {
    curl("/fleet/" + namespace + "/" + archive, "--request", "DELETE").text();
  }

  @Override
  public void close() {
    daemon.close();
  }

  private CommandResult curl(String path, String... arguments) {
    return CommandResult.of(
        Stream.concat(
                Stream.of(
                    "/usr/bin/curl",
                    "-fsS",
                    "--cacert",
                    TestHost.file(ca.certificatePem()).toString(),
                    "--aws-sigv4",
                    "aws:amz:us-east-1:s3",
                    "--user",
                    ACCESS_KEY + ":" + SECRET_KEY,
                    "--header",
                    "x-amz-content-sha256: UNSIGNED-PAYLOAD",
                    address.url() + "/" + BUCKET + path),
                Stream.of(arguments))
            .toList(),
        "");
  }
}
