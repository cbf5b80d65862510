package io.kamaji.kube.cache;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.kamaji.pki.Memo;
import java.util.List;
import java.util.function.Function;

/** Lets cached objects share the metadata that all of a tenant's, or all of a kind, repeat. */
final class MetadataInterner {
  // String.intern would keep the names of deleted tenants: the executable never clears its table.
  private static final Memo<String, String> TEXTS = new Memo<>(Function.identity());
  private static final Memo<List<OwnerReference>, List<OwnerReference>> OWNERS =
      new Memo<>(Function.identity());

  private MetadataInterner() {}

  static void share(ObjectMeta metadata) {
    if (metadata.getNamespace() != null) {
      metadata.setNamespace(TEXTS.of(metadata.getNamespace()));
    }
    metadata.getLabels().replaceAll((key, value) -> TEXTS.of(value));
    // Ours have one owner, and the memo must not keep anyone's list of thousands.
    if (metadata.getOwnerReferences().size() <= 2) {
      metadata.setOwnerReferences(OWNERS.of(List.copyOf(metadata.getOwnerReferences())));
    }
  }
}
