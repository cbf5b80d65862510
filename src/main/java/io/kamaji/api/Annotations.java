package io.kamaji.api;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;

/** The annotation keys that users set, and those in which the operator records its own state. */
public final class Annotations {
  public static final String CHECKSUM = "kamaji.clastix.io/checksum";
  public static final String PAUSED = "kamaji.clastix.io/paused";

  /** On a TenantClass: new tenants that name no class get this one. */
  public static final String DEFAULT_CLASS = "kamaji.clastix.io/is-default-class";

  /** On a tenant of a class: which of Retain, Encryption, NetworkPolicy and Audit it has. */
  public static final String PROTECTIONS = "kamaji.clastix.io/protections";

  public static final String START_EMPTY = "kamaji.clastix.io/start-empty";
  public static final String KUBECONFIG_SECRET_KEY = "kamaji.clastix.io/kubeconfig-secret-key";
  public static final String SKIP_SKEW_CHECK = "kamaji.clastix.io/skip-skew-check";
  public static final String USE_DEFAULTS = "kamaji.clastix.io/use-defaults";
  public static final String CLEANUP_PRIOR_MIGRATION = "kamaji.clastix.io/cleanup-prior-migration";
  public static final String MIGRATION_TIMEOUT = "kamaji.clastix.io/migration-timeout";
  public static final String RETRY_MIGRATION = "kamaji.clastix.io/retry-migration";
  public static final String ACCEPT_WATCHER_RESTART = "kamaji.clastix.io/accept-watcher-restart";
  public static final String ACCEPT_HIDDEN_OBJECTS = "kamaji.clastix.io/accept-hidden-objects";
  public static final String ABANDON_DATA = "kamaji.clastix.io/abandon-data";
  public static final String ROTATE = "certs.kamaji.clastix.io/rotate";
  public static final String ROTATE_CA = "kamaji.clastix.io/rotate-ca";
  public static final String ROTATE_SERVICE_ACCOUNT_KEY =
      "kamaji.clastix.io/rotate-service-account-key";

  /** On a tenant: {@code sleep} or {@code wake}, then any text. Each new value is obeyed once. */
  public static final String SLEEP_ORDER = "kamaji.clastix.io/sleep-order";

  /**
   * On a tenant that could once sleep: kubeconfigs with the server names of sleep may be in use.
   */
  public static final String SERVER_NAMES = "kamaji.clastix.io/server-names";

  /** On a tenant: the shared address that its workers have been given. */
  public static final String SHARED_ADDRESS = "kamaji.clastix.io/shared-address";

  /** On a tenant that is changing to a shared address: its Nodes still use the earlier one. */
  public static final String AWAITING_AGENTS = "kamaji.clastix.io/awaiting-agents";

  /** On a tenant: the generation from which one edit may cut off its Nodes. */
  public static final String ACCEPT_CUT_OFF = "kamaji.clastix.io/accept-cut-off";

  /** On a sleeping tenant: why it sleeps. A copy without status then starts asleep too. */
  public static final String ASLEEP = "kamaji.clastix.io/asleep";

  /** On a tenant that may sleep: it has served. A copy without status need not wake to learn so. */
  public static final String CONFIGURED = "kamaji.clastix.io/configured";

  /** On a Deployment: its pods are stopped only for sleep, so a waker may start one. */
  public static final String WAKE_ON_REQUEST = "kamaji.clastix.io/wake-on-request";

  /** On a tenant: whether its containers without resources get the operator's requests. */
  public static final String DEFAULT_REQUESTS = "kamaji.clastix.io/default-requests";

  /** On a tenant: the TenantRestore that keeps its pods stopped. */
  public static final String RESTORING = "kamaji.clastix.io/restoring";

  /** On a tenant: the value of {@link #RESTORING}, once the last pod is gone. */
  public static final String STOPPED_FOR = "kamaji.clastix.io/stopped-for";

  /** On a Node: the CA that its files trust, as stated by whoever updated those files. */
  public static final String TRUSTED_CA = "kamaji.clastix.io/trusted-ca";

  /** On an add-on's pods: the ID of the key that signs their tokens. */
  public static final String SERVICE_ACCOUNT_KEY = "kamaji.clastix.io/service-account-key";

  /** On a Node: the CA that signed a certificate which its kubelet requested. */
  public static final String CLIENT_CA = "kamaji.clastix.io/client-ca";

  public static final String STORAGE_CONFIG = "storage.kamaji.clastix.io/config";
  public static final String STORAGE_CERTIFICATE = "storage.kamaji.clastix.io/certificate";
  public static final String API_SERVER_ARGS = "kube-apiserver.kamaji.clastix.io/args";

  /** On a Deployment: its Kubernetes version, if that has a suffix that image tags may lack. */
  public static final String KUBERNETES_VERSION = "kamaji.clastix.io/kubernetes-version";

  /** The hash of an object as last applied. A mismatch reveals fields that are no longer wanted. */
  public static final String APPLIED_HASH = "kamaji.clastix.io/applied-hash";

  // Backups drop status, so what a tenant must not forget is also recorded in these annotations.
  public static final String DATASTORE_SCHEMA = "kamaji.clastix.io/datastore-schema";
  public static final String DATASTORE_USER = "kamaji.clastix.io/datastore-user";
  public static final String OTHER_DATASTORES = "kamaji.clastix.io/other-datastores";
  public static final String MIGRATING_FROM = "kamaji.clastix.io/migrating-from";
  public static final String CA_FINGERPRINT = "kamaji.clastix.io/ca-fingerprint";
  public static final String ENCRYPTED = "kamaji.clastix.io/encrypted";
  public static final String HIGHEST_STARTED_VERSION = "kamaji.clastix.io/highest-started-version";

  // The primary IP families of a dual-stack tenant, recorded once it has run.
  public static final String SERVICE_IP_FAMILY = "kamaji.clastix.io/service-ip-family";
  public static final String POD_IP_FAMILY = "kamaji.clastix.io/pod-ip-family";

  /** On a tenant with workers: the minor version of its oldest kubelet when it last answered. */
  public static final String OLDEST_KUBELET = "kamaji.clastix.io/oldest-kubelet";

  /** On a tenant that Kamaji created: when this operator took it over. */
  public static final String ADOPTED = "kamaji.clastix.io/adopted";

  /** On a tenant that gets our defaults even if its Secrets look like Kamaji's. */
  public static final String PODS_RESTRICTED = "kamaji.clastix.io/pods-restricted";

  /** On a KamajiControlPlane: the endpoint that the operator filled in, as opposed to a user. */
  public static final String FILLED_ENDPOINT = "kamaji.clastix.io/filled-endpoint";

  /** On a KamajiControlPlane: the name of its tenant in another cluster. */
  public static final String REMOTE_NAME = "kamaji.clastix.io/remote-name";

  /** On a tenant: the record of what was copied to it from its KamajiControlPlane. */
  public static final String MAPPED = "kamaji.clastix.io/mapped";

  /** Only Kamaji writes this one; we remove it. */
  public static final String SOOT = "kamaji.clastix.io/soot";

  private Annotations() {}

  public static Optional<String> on(HasMetadata object, String key) {
    return Optional.ofNullable(object.getMetadata().getAnnotations()).map(all -> all.get(key));
  }

  public static boolean isPaused(HasMetadata object) {
    return on(object, PAUSED).isPresent();
  }

  public static boolean asksForRotation(HasMetadata secret) {
    return on(secret, ROTATE).filter(String::isEmpty).isPresent();
  }

  public static boolean isTrue(HasMetadata object, String key) {
    return on(object, key).filter("true"::equals).isPresent();
  }
}
