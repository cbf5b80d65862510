package io.kamaji.model.capi;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.Labels;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.certificates.LeafAddresses;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretCreator;
import io.kamaji.value.SecretData;
import java.util.Optional;
import java.util.TreeSet;

/** One of the two Secrets that Cluster API reads, copied from one of the tenant's. */
public record ClusterSecret(
    Kind kind, KamajiControlPlane controlPlane, Cluster cluster, TenantControlPlane tenant) {
  public static final String COMPONENT = "capi";
  public static final String ROLE_LABEL = "kamaji.clastix.io/secret";
  public static final String TENANT_LABEL = "kamaji.clastix.io/tcp";

  public enum Kind {
    ca,
    kubeconfig
  }

  public String name() {
    return cluster.name() + "-" + kind;
  }

  public String sourceName() {
    return (kind == Kind.ca ? TenantSecret.CA : TenantSecret.ADMIN_KUBECONFIG)
        .nameFor(tenant.getMetadata().getName());
  }

  /** Whether this is the tenant's own CA Secret, because the Cluster has the tenant's name. */
  public boolean isSource() {
    return !link().isRemote() && name().equals(sourceName());
  }

  public Blocked waiting() {
    return new Blocked(TenantProgress.waitOf(tenant, "WaitingForSecrets"));
  }

  /**
   * The Secret as it should be.
   *
   * @param live the Secret that has this name now; read it live unless it records its creator
   */
  public Secret wanted(Secret source, Optional<Secret> live) {
    SecretData data = content(SecretData.of(source));
    if (isSource()) {
      if (!SecretData.of(source).has("tls.key")) {
        throw waiting();
      }
      return source
          .edit()
          .editMetadata()
          .addToLabels(ClusterApi.CLUSTER_NAME, cluster.name())
          .endMetadata()
          .build();
    }
    live.ifPresent(found -> requireOurs(found, data));
    Secret before = live.orElseGet(this::blank);
    SecretCreator creator =
        live.map(found -> SecretCreator.of(found, Labels.COMPONENT)).orElse(SecretCreator.operator);
    ObjectMetaBuilder metadata =
        before.getMetadata().edit().addToAnnotations(DeletionAnnotations.MADE_BY, creator.name());
    String uid = controlPlane.getMetadata().getUid();
    if (creator == SecretCreator.operator) {
      metadata.withOwnerReferences(link().ownersOf(before.getMetadata()));
    } else {
      metadata
          .removeMatchingFromOwnerReferences(owner -> owner.getUid().equals(uid))
          .addToAnnotations(DeletionAnnotations.UPDATED_FOR, uid);
    }
    metadata
        .addToLabels(ClusterApi.CLUSTER_NAME, cluster.name())
        .addToLabels(Labels.COMPONENT, COMPONENT)
        .addToLabels(ROLE_LABEL, kind.name())
        .addToLabels("kamaji.clastix.io/cluster", cluster.name())
        .addToLabels(TENANT_LABEL, tenant.getMetadata().getName());
    return before.edit().withMetadata(metadata.build()).addToData(data.encoded()).build();
  }

  private Secret blank() {
    return new SecretBuilder()
        .withMetadata(HostObjects.named(cluster.metadata().getNamespace(), name()).build())
        .withType(ClusterApi.SECRET_TYPE)
        .build();
  }

  private SecretData content(SecretData source) {
    if (kind == Kind.ca) {
      if (!source.has("ca.crt") || !source.has("ca.key")) {
        throw waiting();
      }
      return SecretData.EMPTY
          .with("tls.crt", source.text("ca.crt"))
          .with("tls.key", source.text("ca.key"));
    }
    // An advertised address may be reachable only by workers, so Cluster API gets the Service's
    // name instead, unless the tenant is in another cluster.
    boolean inside =
        !link().isRemote()
            && tenant.getSpec() != null
            && Text.given(tenant.getSpec().networkProfile().advertiseAddress()).isPresent();
    String chosen =
        Annotations.on(controlPlane, Annotations.KUBECONFIG_SECRET_KEY)
            .flatMap(Text::given)
            .orElse(inside ? "admin.svc" : "admin.conf");
    // Cluster API's health checks must neither wake the tenant nor keep it awake.
    String key = LeafAddresses.backgroundFormOf(chosen).filter(source::has).orElse(chosen);
    if (!source.has(key)) {
      throw new Blocked(
          "KubeconfigKeyMissing",
          "Secret %s has no key \"%s\". Set the annotation %s to one of %s."
              .formatted(
                  sourceName(),
                  key,
                  Annotations.KUBECONFIG_SECRET_KEY,
                  new TreeSet<>(source.encoded().keySet())));
    }
    return SecretData.EMPTY.with("value", source.text(key));
  }

  private void requireOurs(Secret live, SecretData data) {
    if (!link().mayControl(live) || live.getMetadata().getLabels().containsKey(Labels.PROJECT)) {
      throw link().conflict(live, "Remove it, or give the Cluster another name.");
    }
    // A CA's key cannot be made again, so only our own copy of one is ever replaced.
    String key = SecretData.of(live).text("tls.key");
    if (kind == Kind.ca
        && !live.hasOwnerReferenceFor(controlPlane)
        && !Annotations.on(live, DeletionAnnotations.UPDATED_FOR)
            .equals(Optional.of(controlPlane.getMetadata().getUid()))
        && !key.isEmpty()
        && !key.equals(data.text("tls.key"))) {
      String remedy =
          "It holds another CA's key. Remove it, or, to use that CA, copy it to Secret ";
      throw link().conflict(live, remedy + sourceName() + ".");
    }
  }

  private TenantLink link() {
    return new TenantLink(controlPlane);
  }
}
