package io.kamaji.kube.cache;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.kamaji.pki.Memo;
import java.util.List;
import java.util.function.Function;

/**
 * Saves memory by letting cached objects share equal namespaces, label values and owner references.
 */
final class MetadataInterner {
  // String.intern would leak the names of deleted tenants, since a native executable never clears
  // its table.
  private static final Memo<String, String> TEXTS = new Memo<>(Function.identity());
  private static final Memo<List<OwnerReference>, List<OwnerReference>> OWNERS =
      new Memo<>(Function.identity());

  private MetadataInterner() {}

  static void share(ObjectMeta metadata) {
    if (metadata.getNamespace() != null) {
      metadata.setNamespace(TEXTS.of(metadata.getNamespace()));
    }
    metadata.getLabels().replaceAll((key, value) -> TEXTS.of(value));
    // The operator's objects have one owner. A user's list of thousands must not stay in the memo.
    if (metadata.getOwnerReferences().size() <= 2) {
      metadata.setOwnerReferences(OWNERS.of(List.copyOf(metadata.getOwnerReferences())));
    }
  }
}
