package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.config.ProviderSettings;
import io.kamaji.config.Settings;
import io.kamaji.kube.Election;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import io.kamaji.model.condition.Text;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The lease that one provider holds, be it Kamaji's or one of ours. While its namespace does not
 * exist, ours agree on kube-system, which always does and in which no ordinary user can take it.
 * Only {@link ProviderActivation} starts and ends a campaign.
 */
@Singleton
final class ProviderLease {
  private static final String NAME = "kamaji.controlplane.cluster.x-k8s.io";

  private record Campaign(String namespace, Election election) {}

  private final Cache<Namespace> leaseNamespace = new Cache<>();
  private final String identity = Election.IDENTITY_PREFIX + Election.newIdentity();
  private final KubernetesClient client;
  private final ProviderSettings provider;
  private final boolean electionEnabled;
  private final Clock clock;
  private boolean watching;
  private volatile @Nullable Campaign campaign;

  ProviderLease(
      KubernetesClient client, Settings settings, ProviderSettings provider, Clock clock) {
    this.client = client;
    this.provider = provider;
    this.electionEnabled = settings.leaderElection();
    this.clock = clock;
  }

  boolean isHeld() {
    Campaign running = campaign;
    return !electionEnabled || (running != null && running.election().isHeld());
  }

  boolean isSought() {
    return campaign != null;
  }

  /** Keeps a campaign going in the right namespace, and calls back when its outcome may differ. */
  void seek(Runnable onChange) {
    if (!electionEnabled) {
      return;
    }
    if (!watching) {
      Informers.runChecked(
          client.namespaces().withField("metadata.name", provider.leaseNamespace()),
          leaseNamespace);
      leaseNamespace.onChange(change -> onChange.run());
      watching = true;
    }
    String namespace =
        leaseNamespace.values().anyMatch(found -> !found.isMarkedForDeletion())
            ? provider.leaseNamespace()
            : "kube-system";
    Campaign running = campaign;
    if (running == null || !running.namespace().equals(namespace) || running.election().isOver()) {
      resign();
      campaign =
          new Campaign(
              namespace, new Election(client, namespace, NAME, identity, onChange, onChange));
    }
  }

  void resign() {
    Campaign running = campaign;
    campaign = null;
    if (running != null) {
      running.election().resign();
    }
  }

  /** Why this process must wait, if a provider that is not ours holds the lease. */
  Optional<String> foreignHolder() {
    return Optional.ofNullable(campaign)
        .map(running -> client.leases().inNamespace(running.namespace()).withName(NAME).get())
        .filter(this::isForeign)
        .map(
            lease ->
                "Another provider, %s, holds Lease %s/%s and reconciles the KamajiControlPlanes. Stop it, and this one takes over."
                    .formatted(
                        lease.getSpec().getHolderIdentity(),
                        lease.getMetadata().getNamespace(),
                        NAME));
  }

  private boolean isForeign(Lease lease) {
    LeaseSpec spec = lease.getSpec();
    return spec != null
        && spec.getRenewTime() != null
        && spec.getLeaseDurationSeconds() != null
        && Text.given(spec.getHolderIdentity())
            .filter(holder -> !holder.startsWith(Election.IDENTITY_PREFIX))
            .isPresent()
        && spec.getRenewTime()
            .toInstant()
            .plusSeconds(spec.getLeaseDurationSeconds())
            .isAfter(clock.instant());
  }
}
