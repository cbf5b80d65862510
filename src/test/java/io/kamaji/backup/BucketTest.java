package io.kamaji.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.LocationSpec;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreTls;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Profile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpFullResponse;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.utils.FunctionalUtils;

/** What goes on the wire. The transport is played, so the host names here are never dialled. */
class BucketTest {
  private static final String ENDPOINT = "https://s3.invalid";
  private static final String NAME = "alpha/first-0123abcd";
  private static final S3Login KEYS = new S3Login.Keys("id", "secret", Optional.empty());
  private static final String EMPTY_PAGE =
      "<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>";

  @TempDir Path folder;
  private final List<SdkHttpRequest> requests = new ArrayList<>();
  private final List<String> bodies = new ArrayList<>();
  private Function<SdkHttpRequest, HttpExecuteResponse> server = request -> ok(EMPTY_PAGE);

  @Test
  void theDefaultPortIsSignedAsItIsSent() {
    bucket(spec("http://s3.invalid:80/", false, null), KEYS).delete(NAME);

    assertThat(requests.get(0).firstMatchingHeader("Host")).contains("s3.invalid");
    assertThat(requests.get(0).encodedPath()).isEqualTo("/archives/fleet/team/" + NAME);
  }

  @Test
  void aBucketCanBeAVirtualHost() {
    bucket(spec(ENDPOINT, true, null), KEYS).delete(NAME);

    assertThat(requests.get(0).getUri())
        .hasToString("https://archives.s3.invalid/fleet/team/" + NAME);
  }

  @Test
  void temporaryKeysCarryTheirToken() {
    bucket(spec(ENDPOINT, false, null), new S3Login.Keys("id", "secret", Optional.of("session")))
        .delete(NAME);

    assertThat(requests.get(0).firstMatchingHeader("X-Amz-Security-Token")).contains("session");
  }

  @Test
  void aRoleIsAssumedOnceWithTheOperatorsToken() throws IOException {
    server =
        request ->
            ok(
                request.host().equals("sts.invalid")
                    ? """
                    <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
                    <AccessKeyId>lent</AccessKeyId><SecretAccessKey>secret</SecretAccessKey>
                    <SessionToken>session</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
                    </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>
                    """
                    : "");
    Bucket bucket = bucket(spec(ENDPOINT, false, null), role());

    bucket.delete(NAME);
    bucket.delete(NAME);

    assertThat(requests)
        .extracting(SdkHttpRequest::host)
        .containsExactly("sts.invalid", "s3.invalid", "s3.invalid");
    assertThat(bodies.get(0)).contains("WebIdentityToken=jwt", "backups");
    assertThat(requests.get(1).firstMatchingHeader("Authorization").orElseThrow())
        .contains("Credential=lent/", "/eu-west-1/s3/");
  }

  @Test
  void aRefusedRoleIsNamedByItsCodeAlone() throws IOException {
    server =
        request ->
            answer(
                SdkHttpResponse.builder().statusCode(403),
                "<ErrorResponse><Error><Code>AccessDenied</Code><Message>jwt</Message></Error></ErrorResponse>");
    Bucket bucket = bucket(spec(ENDPOINT, false, null), role());

    assertThatThrownBy(() -> bucket.delete(NAME))
        .hasMessage("https://sts.invalid refuses to grant the role: AccessDenied");
  }

  @Test
  void noProfileFileIsRead() throws IOException {
    String unreadable = Files.writeString(folder.resolve("config"), "[broken").toString();
    List<String> properties = List.of("aws.configFile", "aws.sharedCredentialsFile");
    properties.forEach(name -> System.setProperty(name, unreadable));
    try {
      aRoleIsAssumedOnceWithTheOperatorsToken();
      server = request -> ok(EMPTY_PAGE);
      assertThat(bucket(spec(ENDPOINT, false, null), KEYS).list("", 1)).isEmpty();
    } finally {
      properties.forEach(System::clearProperty);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 9 << 20})
  void eachPartHasAChecksumAndAnAnswerProvesNothing(int size) throws IOException {
    server =
        request ->
            ok(
                request.rawQueryParameters().containsKey("uploads")
                    ? "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>"
                    : "");
    Path file = Files.write(folder.resolve("archive"), new byte[size]);
    Bucket bucket = bucket(spec(ENDPOINT, false, null), KEYS);

    assertThatThrownBy(() -> bucket.upload(entry(size), file, sent -> {}))
        .isInstanceOf(BucketException.class);

    assertThat(requests)
        .filteredOn(request -> request.method().name().equals("PUT"))
        .hasSize(1 + size / (8 << 20))
        .allMatch(request -> request.firstMatchingHeader("Content-MD5").isPresent());
  }

  @Test
  void aPassingFailureIsTriedAgain() {
    server =
        request ->
            requests.size() == 1 ? answer(SdkHttpResponse.builder().statusCode(503), "") : ok("");

    bucket(spec(ENDPOINT, false, null), KEYS).delete(NAME);

    assertThat(requests).hasSize(2);
  }

  @Test
  void anEmptyAnswerIsNoEmptyFolder() {
    server = request -> ok("");

    assertThatThrownBy(() -> bucket(spec(ENDPOINT, false, null), KEYS).list("", 1))
        .hasMessageContaining("does not answer as S3 does");
  }

  @Test
  void aListHasTheNewestWholeArchivesOfEveryPage() {
    server =
        request -> {
          if (request.method().name().equals("HEAD")) {
            return answer(
                SdkHttpResponse.builder()
                    .statusCode(200)
                    .putHeader("Content-Length", "9")
                    .putHeader(
                        "X-Amz-Meta-Bytes", request.encodedPath().endsWith("cut") ? "10" : "9"),
                "");
          }
          return ok(
              request.rawQueryParameters().containsKey("continuation-token")
                  ? page(false, "fleet/team/a/cut", "fleet/team/a/new", "fleet/other/a/z")
                  : page(true, "fleet/team/a/ancient", "fleet/team/a/mid", "fleet/team/Stray"));
        };

    assertThat(bucket(spec(ENDPOINT, false, null), KEYS).list("", 3))
        .extracting(ArchiveEntry::archive)
        .containsExactly("a/new", "a/mid");
    assertThat(requests.get(0).firstMatchingRawQueryParameter("prefix")).contains("fleet/team/");
  }

  @Test
  void aDownloadThatEndsEarlyIsTheServersFault() throws IOException {
    server =
        request ->
            answer(
                SdkHttpResponse.builder().statusCode(200).putHeader("Content-Length", "9"), "cut");

    try (InputStream body = bucket(spec(ENDPOINT, false, null), KEYS).download(NAME)) {
      assertThatThrownBy(body::readAllBytes).isInstanceOf(BucketException.class);
    }
  }

  @Test
  void noNameLeavesTheFolder() {
    assertThatThrownBy(() -> bucket(spec(ENDPOINT, false, null), KEYS).delete("../other/a/b"))
        .isInstanceOf(ArchiveException.class);
    assertThat(requests).isEmpty();
  }

  /** On a real socket, whose buffers fill because the server stops reading after the handshake. */
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aWriteToAFrozenServerEndsAtItsDeadline() throws IOException {
    SecureRandom random = new SecureRandom();
    Issuer issuer =
        new Issuer(() -> KeyAlgorithm.ECDSA_P256.generate(random), random, Instant.now());
    Credential ca = issuer.authority("s3");
    Credential leaf =
        issuer.leaf(
            new Profile("s3", List.of(), Profile.Usage.BOTH, List.of("127.0.0.1"), Profile.YEAR),
            ca);
    StoreAccess.Tls tls =
        new StoreAccess.Tls(
            ca.certificatePem(),
            Optional.empty(),
            Optional.of(new StoreAccess.Client(leaf, leaf.certificatePem())));
    Path file = Files.write(folder.resolve("archive"), new byte[8 << 20]);
    try (ServerSocket frozen =
        StoreTls.context(tls)
            .getServerSocketFactory()
            .createServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      CompletableFuture<Socket> accepted =
          CompletableFuture.supplyAsync(() -> FunctionalUtils.invokeSafely(() -> greet(frozen)));
      LocationSpec.S3 spec =
          spec("https://127.0.0.1:" + frozen.getLocalPort(), false, ca.certificatePem());
      Bucket bucket =
          new S3Location(AwsClients.of(spec, Duration.ofSeconds(1)), KEYS).folderOf("team");

      assertThatThrownBy(() -> bucket.upload(entry(8 << 20), file, sent -> {}))
          .hasMessageEndingWith("does not answer");
      accepted.join().close();
    }
  }

  private static Socket greet(ServerSocket server) throws IOException {
    SSLSocket socket = (SSLSocket) server.accept();
    socket.startHandshake();
    return socket;
  }

  private S3Login role() throws IOException {
    return new S3Login.Role(
        new LocationSpec.WebIdentity(
            "arn:aws:iam::000000000000:role/backups", "https://sts.invalid"),
        Files.writeString(folder.resolve("token"), "jwt\n"));
  }

  private static ArchiveEntry entry(long bytes) {
    return new ArchiveEntry(NAME, "2030-01-02T03:04:05Z", bytes, 1L, "c", "5", "1d");
  }

  private static LocationSpec.S3 spec(String endpoint, boolean virtualHost, String ca) {
    return new LocationSpec.S3(
        endpoint, "eu-west-1", "archives", virtualHost, "fleet", ca, null, null);
  }

  private static String page(boolean more, String... keys) {
    StringBuilder page =
        new StringBuilder("<ListBucketResult><IsTruncated>" + more + "</IsTruncated>");
    for (String key : keys) {
      page.append("<Contents><Key>").append(key).append("</Key></Contents>");
    }
    return page + "<NextContinuationToken>next</NextContinuationToken></ListBucketResult>";
  }

  private static HttpExecuteResponse ok(String body) {
    return answer(SdkHttpResponse.builder().statusCode(200), body);
  }

  private static HttpExecuteResponse answer(SdkHttpFullResponse.Builder head, String body) {
    return HttpExecuteResponse.builder()
        .response(head.build())
        .responseBody(AbortableInputStream.create(new ByteArrayInputStream(body.getBytes(UTF_8))))
        .build();
  }

  private Bucket bucket(LocationSpec.S3 spec, S3Login login) {
    return new S3Location(new AwsClients(spec, new Played(), Duration.ofMinutes(1)), login)
        .folderOf("team");
  }

  private final class Played implements SdkHttpClient {
    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
      return new ExecutableHttpRequest() {
        @Override
        public HttpExecuteResponse call() throws IOException {
          requests.add(request.httpRequest());
          if (request.contentStreamProvider().isPresent()) {
            bodies.add(
                new String(
                    request.contentStreamProvider().get().newStream().readNBytes(1000), UTF_8));
          }
          return server.apply(request.httpRequest());
        }

        @Override
        public void abort() {}
      };
    }

    @Override
    public void close() {}
  }
}
