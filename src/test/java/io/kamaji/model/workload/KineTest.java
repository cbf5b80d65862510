package io.kamaji.model.workload;

import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.kamaji.api.datastore.DataStoreSpec.Kind;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.certificates.Authority;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.model.storage.KineFiles;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Renewal;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KineTest {
  private static final HostPort SERVER = new HostPort("db", 1234);
  private static final Login LOGIN = new Login("someone", "p@ss/w:rd");
  private static final Issuer ISSUER = TestKeys.issuer(Manifests.NOW);
  private static final Credential CA = ISSUER.authority("ca");
  private static final Credential CLIENT = ISSUER.leaf(Profile.client("u"), CA);
  private static final KineFiles PLAIN = files(Optional.empty());
  private static final KineFiles MUTUAL =
      new KineFiles(
          SERVER,
          Optional.of(CA.certificatePem()),
          Optional.of(CLIENT),
          List.of(CLIENT.certificate()),
          Optional.empty());

  @ParameterizedTest
  @CsvSource({
    "MySQL, mysql://$(DB_USER):$(DB_PASSWORD)@tcp($(DB_CONNECTION_STRING))/$(DB_SCHEMA)",
    "PostgreSQL, postgres://$(DB_CONNECTION_STRING)/$(DB_SCHEMA)",
    "NATS, nats://$(DB_USER):$(DB_PASSWORD)@$(DB_CONNECTION_STRING)?bucket=$(DB_SCHEMA)&noEmbed"
  })
  void theApiServerTalksToASidecarWhoseSpecHoldsNoCredentials(Kind driver, String endpoint) {
    PodSpec pod = pod(driver, LOGIN, PLAIN, "{}");

    assertThat(kine(pod).getRestartPolicy()).isEqualTo("Always");
    assertThat(kine(pod).getArgs())
        .containsExactly(
            "--endpoint=" + endpoint,
            "--listen-address=unix:///uds/kine",
            "--metrics-bind-address=:8080");
    assertThat(pod.getContainers().get(0).getArgs())
        .filteredOn(arg -> arg.startsWith("--etcd"))
        .containsExactly("--etcd-servers=unix:///uds/kine");
    assertThat(Json.write(pod)).doesNotContain(LOGIN.user(), LOGIN.password(), "etcd/server.key");
  }

  @Test
  void tlsAddsTheFlagsOfTheFilesThatExist() {
    assertThat(kine(pod(Kind.MySQL, LOGIN, MUTUAL, "{}")).getArgs())
        .contains(
            "--ca-file=/certs/ca.crt",
            "--cert-file=/certs/server.crt",
            "--key-file=/certs/server.key");
  }

  @Test
  void aNatsLoginThatAUrlWouldSpoilGoesInAFile() {
    KineFiles awkward = files(Optional.of(LOGIN));

    assertThat(kine(pod(Kind.NATS, LOGIN, awkward, "{}")).getArgs())
        .contains("--endpoint=nats://?bucket=$(DB_SCHEMA)&noEmbed&contextFile=/certs/nats.json");
    assertThat(Json.parse(awkward.next(SecretData.EMPTY, false).text("nats.json")))
        .isEqualTo(Manifests.yaml("{url: 'nats://db:1234', user: someone, password: 'p@ss/w:rd'}"));
    assertThat(files(Optional.of(new Login("a", "b-1"))).next(SecretData.EMPTY, false))
        .isEqualTo(SecretData.EMPTY);
    assertThat(kine(pod(Kind.NATS, Login.NONE, PLAIN, "{}")).getArgs())
        .contains("--endpoint=nats://$(DB_CONNECTION_STRING)?bucket=$(DB_SCHEMA)&noEmbed");
  }

  @Test
  void anEntryNamedKineIsTheBaseAndNoContainerOfItsOwn() {
    String settings =
        """
        {additionalContainers: [{name: kine, image: mine, env: [{name: A, value: b}]}],
         additionalInitContainers: [{name: chmod, image: mine}, {name: first, image: other}],
         extraArgs: {kine: [--debug, --endpoint=sqlite://, --metrics-bind-address=0]},
         resources: {kine: {limits: {cpu: 1}}}}
        """;
    PodSpec pod = pod(Kind.MySQL, LOGIN, PLAIN, settings);

    assertThat(pod.getInitContainers())
        .extracting(Container::getName)
        .containsExactly("first", "kine");
    assertThat(kine(pod).getImage()).isEqualTo("mine");
    assertThat(kine(pod).getEnv()).extracting(EnvVar::getName).containsExactly("A");
    assertThat(kine(pod).getArgs())
        .contains("--debug", "--metrics-bind-address=0")
        .doesNotContain("--endpoint=sqlite://");
    assertThat(kine(pod).getStartupProbe()).isNull();
    assertThat(kine(pod).getResources().getLimits()).containsKey("cpu");
    assertThat(Kine.warnings(tenant(spec("controlPlane.deployment", settings)), Kind.MySQL))
        .singleElement()
        .asString()
        .contains("--endpoint");
    assertThat(List.of(pod, pod(Kind.etcd, LOGIN, PLAIN, settings)))
        .allSatisfy(
            either ->
                assertThat(either.getContainers())
                    .extracting(Container::getName)
                    .doesNotContain("kine"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {} | 65532
          {containerSecurityContexts: {apiServer: {runAsUser: 7}}} | 7
          {containerSecurityContexts: {apiServer: {capabilities: {drop: [ALL]}}}} | 0
          {podSecurityContext: {runAsUser: 7}} |
          """)
  void kineRunsAsTheApiServerDoes(String settings, Long user) {
    assertThat(kine(pod(Kind.MySQL, LOGIN, PLAIN, settings)).getSecurityContext().getRunAsUser())
        .isEqualTo(user);
  }

  @Test
  void copiesStayAsWrittenAndStaleOnesGo() {
    SecretData kamajis =
        SecretData.EMPTY
            .with("ca.crt", CA.certificatePem() + "\n")
            .with("server.crt", "\n" + CLIENT.certificatePem())
            .with("server.key", CLIENT.keyPem() + "\n");

    assertThat(MUTUAL.next(kamajis, true)).isEqualTo(kamajis);
    assertThat(MUTUAL.next(kamajis.with("server.key", CA.keyPem()), false).text("server.key"))
        .isEqualTo(CLIENT.keyPem());
    assertThat(PLAIN.next(kamajis.with("nats.json", "{}"), false)).isEqualTo(SecretData.EMPTY);
  }

  @Test
  void kinesSharedKeyIsNeverKeptForEtcd() {
    SecretData copy = MUTUAL.next(SecretData.EMPTY, false);
    Function<SecretData, SecretData> onEtcd =
        config ->
            StoreSecrets.certificate(
                    new Leaves(ISSUER, new Renewal(Manifests.NOW, Duration.ZERO)),
                    new StoreNames("s", "u"),
                    new Authority(CA, CA.certificatePem()),
                    config)
                .next(copy, false);

    assertThat(onEtcd.apply(SecretData.EMPTY)).isEqualTo(copy);
    assertThat(onEtcd.apply(config(LOGIN)).text("server.key"))
        .isNotEqualTo(copy.text("server.key"));
  }

  @ParameterizedTest
  @CsvSource({
    "PostgreSQL, 11111111-2222-3333-4444-555555555555",
    "MySQL, 11111111222233334444555555555555"
  })
  void theDefaultUserFitsTheStore(Kind driver, String user) {
    assertThat(StoreSecrets.names(tenant().storageState(), SecretData.EMPTY, driver).user())
        .isEqualTo(user);
  }

  @Test
  void natsNamesDoNotChangeOnceTheSecretHoldsTheDataStoresLogin() {
    assertThat(StoreSecrets.names(tenant().storageState(), config(LOGIN), Kind.NATS))
        .isEqualTo(
            StoreSecrets.names(
                tenant(spec("dataStoreSchema", "s")).storageState(), SecretData.EMPTY, Kind.NATS));
  }

  private static KineFiles files(Optional<Login> natsLogin) {
    return new KineFiles(SERVER, Optional.empty(), Optional.empty(), List.of(), natsLogin);
  }

  private static SecretData config(Login login) {
    return StoreSecrets.kineConfig("s", SERVER, login).next(SecretData.EMPTY, false);
  }

  private static PodSpec pod(Kind driver, Login login, KineFiles files, String settings) {
    PodInputs inputs =
        new PodInputs(
            "",
            PodInputs.blank(driver).store(),
            Map.of(
                TenantSecret.DATASTORE_CONFIG,
                config(login),
                TenantSecret.DATASTORE_CERTIFICATE,
                files.next(SecretData.EMPTY, false)));
    return ControlPlaneDeployment.of(tenant(spec("controlPlane.deployment", settings)), inputs)
        .getSpec()
        .getTemplate()
        .getSpec();
  }

  private static Container kine(PodSpec pod) {
    return pod.getInitContainers().get(pod.getInitContainers().size() - 1);
  }
}
