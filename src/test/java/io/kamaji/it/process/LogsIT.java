package io.kamaji.it.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The log at its most talkative, in JSON. */
class LogsIT {
  @RegisterExtension
  static final Sandbox SANDBOX =
      Sandbox.withOperator("--zap-encoder=json", "--zap-log-level=debug");

  @BeforeAll
  static void giveItSomethingToSay() {
    TestTenant tenant = SANDBOX.settledTenant("logged");
    // Parsers like to quote the text that they cannot read.
    String damaged = tenant.secret("ca").text("ca.key").replace("-----END", "!\n-----BROKEN");
    SANDBOX.secrets.patch(
        "logged-ca", Manifests.dataPatch(SecretData.EMPTY.with("ca.key", damaged)));
    tenant.awaitWaiting("KeyUnusable");
  }

  @Test
  void eachLineIsAJsonRecord() {
    assertThat(log().lines().map(Json::parse))
        .isNotEmpty()
        .allSatisfy(
            line ->
                assertThat(line.fieldNames())
                    .toIterable()
                    .contains("timestamp", "level", "message"));
  }

  @Test
  void namesTheTenant() {
    assertThat(log().lines())
        .filteredOn(line -> line.contains("KeyUnusable") || line.contains("Starting"))
        .hasSizeGreaterThanOrEqualTo(2)
        .allSatisfy(line -> assertThat(line).contains(SANDBOX.namespace + "/logged"));
  }

  @Test
  void holdsNoKeyOrPassword() {
    List<String> confidential =
        SANDBOX.secrets.list().stream().map(Manifests::dataOf).flatMap(LogsIT::fragments).toList();

    assertThat(confidential)
        .contains(SANDBOX.secret("logged-datastore-config").text("DB_PASSWORD"));
    assertThat(log()).doesNotContain(confidential).doesNotContain("PRIVATE KEY");
  }

  /** Each confidential value as it is stored, and each of its long lines. */
  private static Stream<String> fragments(SecretData secret) {
    return secret.encoded().keySet().stream()
        .filter(key -> key.matches(".*\\.(key|conf|svc)|DB_PASSWORD|token"))
        .flatMap(
            key ->
                Stream.concat(
                    Stream.of(secret.encoded().get(key)),
                    secret
                        .text(key)
                        .lines()
                        .map(String::strip)
                        .filter(line -> line.length() >= 32)));
  }

  private static String log() {
    return SANDBOX.operator().daemon.log();
  }
}
