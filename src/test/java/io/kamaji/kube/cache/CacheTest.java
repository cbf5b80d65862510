package io.kamaji.kube.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CacheTest {
  private final Cache<Secret> cache = new Cache<>();

  private static Secret secret(String name, int version) {
    return new SecretBuilder()
        .withNewMetadata()
        .withNamespace("n")
        .withName(name)
        .withResourceVersion(String.valueOf(version))
        .endMetadata()
        .build();
  }

  private Optional<String> version() {
    return cache.find("n", "a").map(found -> found.getMetadata().getResourceVersion());
  }

  private static Stream<String> versions(Stream<Secret> secrets) {
    return secrets.map(found -> found.getMetadata().getResourceVersion());
  }

  @Test
  void showsOurWriteUntilTheWatchCatchesUp() {
    cache.remember(secret("a", 10));
    cache.put("n/a", secret("a", 9));
    assertThat(version()).contains("10");

    cache.put("n/a", secret("a", 11));
    assertThat(version()).contains("11");
  }

  @Test
  void listsShowOurWritesTooUntilTheWatchPassesThem() {
    cache.put("n/a", secret("a", 8));
    cache.put("n/c", secret("c", 9));
    cache.remember(secret("a", 10));
    cache.remember(secret("b", 11));

    assertThat(versions(cache.values())).containsExactly("10", "11", "9");
    assertThat(versions(cache.withNamePrefix("n", "b"))).containsExactly("11");
    assertThat(cache.withNamePrefix("other", "")).isEmpty();

    cache.put("n/a", secret("a", 12));
    assertThat(versions(cache.values())).containsExactly("12", "9");
  }

  @Test
  void aWriteThatIsNotedAfterItsDeletionLeavesNoGhost() {
    cache.put("n/a", secret("a", 10));
    cache.remove("n/a");
    cache.remember(secret("a", 10));

    assertThat(version()).isEmpty();
  }

  @Test
  void objectsShareTheMetadataThatTheyRepeatAndKeepWhatDiffers() {
    Secret first = ofTenant("a", "uid-1");
    Secret second = ofTenant("b", "uid-1");
    Secret reborn = ofTenant("c", "uid-2");
    Stream.of(first, second, reborn).forEach(each -> cache.put(cache.getKey(each), each));

    assertThat(Json.tree(cache.values().toList()))
        .isEqualTo(
            Json.tree(
                List.of(ofTenant("a", "uid-1"), ofTenant("b", "uid-1"), ofTenant("c", "uid-2"))));
    assertThat(second.getMetadata().getOwnerReferences())
        .isSameAs(first.getMetadata().getOwnerReferences());
    assertThat(second.getMetadata().getLabels().get("tenant"))
        .isSameAs(first.getMetadata().getLabels().get("tenant"));
  }

  private static Secret ofTenant(String name, String uid) {
    return Json.read(
        Json.parse(
            """
            {"metadata": {"namespace": "n", "name": "%s", "resourceVersion": "1",
              "labels": {"tenant": "one"}, "ownerReferences": [{"name": "one", "uid": "%s"}]}}
            """
                .formatted(name, uid)),
        Secret.class);
  }

  @Test
  void aWriteThatARelistSkippedLeavesNoGhost() {
    cache.remember(secret("a", 10));
    cache.put("n/b", secret("b", 12));

    assertThat(version()).isEmpty();
  }
}
