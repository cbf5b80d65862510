package io.kamaji.kube.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.json.Unreadable;
import io.kamaji.limit.ByteBudget;
import io.kamaji.model.Manifests;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CacheBudgetTest {
  private static final int BUDGET = 3_000_000;

  private final Cache<Secret> cache = new Cache<>(new ByteBudget(() -> BUDGET));

  @Test
  void aLargeObjectIsLetGoAndFoundWholeAgain() {
    cache.readLargeObjectsWith((namespace, name) -> Optional.of(secret(namespace, name, 600_000)));

    awaitCollected(put("n", "a", 600_000));

    assertThat(cache.values()).singleElement().matches(outline -> outline.getData().isEmpty());
    assertThat(cache.find("n", "a")).contains(secret("n", "a", 600_000));
  }

  @Test
  void anObjectThatCannotBeReadIsNeverTakenForMissing() {
    cache.readLargeObjectsWith(
        (namespace, name) -> {
          throw new IllegalStateException("no answer");
        });

    awaitCollected(put("n", "a", 600_000));

    assertThatThrownBy(() -> cache.find("n", "a")).hasMessage("no answer");
  }

  @Test
  void oneNamespaceLeavesRoomForAnotherAndGetsBackWhatItDeletes() {
    cache.readLargeObjectsWith((namespace, name) -> Optional.empty());

    IntStream.range(0, 100).forEach(index -> put("greedy", "s" + index, 100_000));
    put("other", "a", 100_000);

    assertThat(heldWhole("greedy")).isEqualTo(19);
    assertThat(cache.size()).isEqualTo(101);
    assertThat(heldWhole("other")).isOne();

    IntStream.range(0, 100).forEach(index -> cache.remove("greedy/s" + index));
    IntStream.range(0, 100).forEach(index -> put("greedy", "rewritten", 100_000));
    assertThat(heldWhole("greedy")).isOne();
  }

  @Test
  void anOutlineKeepsItsShapeAndOurLabelsAndCannotBeWrittenBack() {
    ObjectNode tree =
        (ObjectNode)
            Manifests.yaml(
                """
                metadata: {namespace: team, name: a, uid: u, resourceVersion: '7', finalizers: [f]}
                spec: {dataStore: default, controlPlane: {deployment: {replicas: 2}}}
                """);
    ObjectNode labels = tree.withObject("/metadata/labels");
    IntStream.range(0, 9000).forEach(index -> labels.put("a" + index, ""));
    labels.put(Labels.NAME, "a");
    tree.withObject("/spec/controlPlane/deployment/extraArgs")
        .set("apiServer", Json.tree(Collections.nCopies(500, "x".repeat(2000))));

    TenantControlPlane outline =
        Outline.of(Json.read(tree, TenantControlPlane.class)).orElseThrow();

    assertThat(Json.weight(outline)).isLessThan(40 << 10);
    assertThat(outline.getMetadata().getLabels()).containsEntry(Labels.NAME, "a");
    assertThat(outline.getMetadata().getUid()).isEqualTo("u");
    assertThat(outline.getMetadata().getFinalizers()).containsExactly("f");
    assertThat(outline.getSpec().dataStore()).isEqualTo("default");
    assertThat(outline.getSpec().controlPlane().deployment().replicas()).isEqualTo(2);
    assertThat(outline.getMetadata().getResourceVersion()).isNotEqualTo("7");
    assertThat(Unreadable.in(outline)).isPresent();
  }

  private long heldWhole(String namespace) {
    return cache.withNamePrefix(namespace, "").filter(held -> !held.getData().isEmpty()).count();
  }

  private WeakReference<Secret> put(String namespace, String name, int bytes) {
    Secret secret = secret(namespace, name, bytes);
    cache.put(cache.getKey(secret), secret);
    return new WeakReference<>(secret);
  }

  private static void awaitCollected(WeakReference<Secret> secret) {
    await()
        .until(
            () -> {
              System.gc();
              return secret.get() == null;
            });
  }

  private static Secret secret(String namespace, String name, int bytes) {
    Secret secret =
        new SecretBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withName(name)
            .withResourceVersion("5")
            .endMetadata()
            .addToData("key", "x".repeat(bytes))
            .build();
    secret.getMetadata().setManagedFields(null);
    return secret;
  }
}
