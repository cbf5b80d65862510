package io.kamaji.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.etcd.EtcdDriver;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.json.Json;
import io.kamaji.value.StoreNames;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the driver provisions and removes a tenant, on the newest etcd and on the oldest. */
@ParameterizedClass
@ValueSource(strings = {Etcd.CURRENT, Etcd.OLD})
class EtcdDriverIT {
  private final Etcd etcd;
  private final EtcdDriver driver;
  private final String schema = TestHost.uniqueName("schema");
  private final String user = TestHost.uniqueName("user");
  private final String key = "/" + schema + "/key";
  private final Claim claim = claim("uid", "token");

  EtcdDriverIT(String binary) {
    etcd = Etcd.shared(binary);
    driver = Etcd.driver(Etcd.ROOT, etcd.address);
  }

  @BeforeEach
  void provision() {
    driver.provision(claim, "");
    etcd.run("put", key, "data");
  }

  @AfterEach
  void disconnect() {
    driver.close();
  }

  @Test
  void theUserReachesItsPrefixAndNothingElse() {
    assertConfined();
  }

  @Test
  void noPasswordSignsInAsTheUser() {
    String ordinary = TestHost.uniqueName("ordinary");
    etcd.run("user", "add", ordinary + ":first");
    etcd.run("user", "grant-role", ordinary, schema);

    // Only a user that was made with etcd's no-password option ignores one that is set later.
    assertThat(readWithNewPassword(ordinary).text()).contains("data");
    assertThat(readWithNewPassword(user).refusal()).contains("authentication failed");
  }

  @Test
  void provisioningAgainWritesNothing() {
    JsonNode before = revisions();

    driver.provision(claim, "");
    JsonNode after = revisions();

    assertThat(after).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "role delete SCHEMA",
        "user delete USER",
        "user revoke-role USER SCHEMA",
        "role revoke-permission SCHEMA /SCHEMA/ /SCHEMA0",
        "role grant-permission SCHEMA read /SCHEMA/ /SCHEMA0",
        "role grant-permission SCHEMA readwrite /SCHEMA /SCHEMA1",
        "role grant-permission SCHEMA readwrite /SCHEMA/ /SCHEMA1",
        "role grant-permission SCHEMA readwrite --prefix kamaji"
      })
  void repairs(String damage) {
    etcd.run(damage.replace("SCHEMA", schema).replace("USER", user).split(" ", -1));

    driver.provision(claim, "");

    assertConfined();
  }

  @Test
  void removalTakesEverythingOfTheTenantAndNoMore() {
    List<String> neighbours = List.of("/" + schema + "-b/key", "/" + schema + "0/key");
    neighbours.forEach(neighbour -> etcd.run("put", neighbour, "data"));

    assertThat(driver.remove(claim)).isTrue();

    assertThat(etcd.keys("/" + schema)).containsAll(neighbours).doesNotContain(key);
    assertThat(etcd.users()).doesNotContain(user);
    assertThat(etcd.roles()).doesNotContain(schema);
    assertThat(driver.remove(claim)).isTrue();
  }

  @Test
  void aRemovedUserCanBeHadAgainOnlyInItsNamespace() {
    driver.remove(claim);
    Claim stranger =
        new Claim(claim.names(), "elsewhere", "other", "other", "other", Claim.Takes.NOTHING);

    assertThatThrownBy(() -> driver.provision(stranger, ""))
        .isInstanceOf(NameRefusedException.class)
        .hasMessageContaining("another namespace");
    driver.provision(
        new Claim(claim.names(), claim.namespace(), "other", "other", "other", Claim.Takes.NOTHING),
        "");

    assertThat(etcd.users()).contains(user);
  }

  @Test
  void anInterruptedRemovalIsFinished() {
    etcd.run("role", "delete", schema);

    assertThat(driver.remove(claim)).isTrue();

    assertThat(etcd.keys("/" + schema + "/")).isEmpty();
    assertThat(etcd.users()).doesNotContain(user);
  }

  @ParameterizedTest
  @ValueSource(strings = {"wrong", ""})
  void removalWithoutProofDeletesNothing(String token) {
    assertThat(driver.remove(claim("new-uid", token))).isFalse();

    assertConfined();
  }

  @Test
  void theTokenIsNoProofForATenantOfAnotherName() {
    Claim other =
        new Claim(
            claim.names(), "elsewhere", claim.name(), "new-uid", "token", Claim.Takes.KAMAJIS);

    assertThatThrownBy(() -> driver.provision(other, "")).isInstanceOf(NameRefusedException.class);
    assertThat(driver.remove(other)).isFalse();
    assertConfined();
  }

  @Test
  void aNewUidNeedsTheToken() {
    assertThatThrownBy(() -> driver.provision(claim("new-uid", "wrong"), ""))
        .isInstanceOf(NameRefusedException.class)
        .hasMessageContaining("tenant-datastore-claim");

    driver.provision(claim("new-uid", "token"), "");

    assertConfined();
    assertThat(driver.remove(claim)).as("the original can remove its copy's data").isFalse();
    assertThat(driver.remove(claim("new-uid", ""))).isTrue();
  }

  private Claim claim(String uid, String token) {
    return new Claim(
        new StoreNames(schema, user), "namespace", "tenant", uid, token, Claim.Takes.NOTHING);
  }

  private CommandResult readWithNewPassword(String name) {
    etcd.as(Etcd.ROOT, "second\n", "user", "passwd", name, "--interactive=false").text();
    return etcd.asUser("nobody", "--user=" + name + ":second", "get", key);
  }

  /** The revisions of the keys and, where etcd reports one, of the users and roles. */
  private JsonNode revisions() {
    CommandResult auth = etcd.as(Etcd.ROOT, "", "auth", "status");
    return Json.tree(
        List.of(
            Json.parse(etcd.run("get", key, "--write-out=json")).at("/header/revision"),
            auth.stdout()));
  }

  private void assertConfined() {
    assertThat(etcd.asUser(user, "get", key, "--print-value-only").text().strip())
        .isEqualTo("data");
    etcd.asUser(user, "put", key + "2", "more").text();
    for (String outside :
        List.of("/" + schema + "-b/key", "/" + schema + "0", "kamaji/claims/schema/" + schema)) {
      assertThat(etcd.asUser(user, "get", outside).refusal()).contains("permission denied");
    }
  }
}
