package io.kamaji.model.generator;

import io.fabric8.kubernetes.api.model.Config;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Yaml;
import io.kamaji.model.tenant.KeyPolicy;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Renewal;
import io.kamaji.pki.Subject;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One generator's kubeconfig for one tenant, and the decision to keep it or issue it again. */
public record GeneratedKubeconfig(
    String generator, KubeconfigTemplate template, Profile profile, Renewal renewal) {
  public static final String KEY = "value";

  /** A Secret's data, and when the certificate in it is to be renewed. */
  public record Content(SecretData data, Instant dueAt) {}

  /**
   * When to renew, by the tenant's own policy. Until the first pass has said whether the tenant was
   * taken over, only the deadline counts, or an older kubeconfig of Kamaji's would be renewed at
   * once.
   */
  public static Renewal renewalFor(TenantControlPlane tenant, Instant now, Duration deadline) {
    return tenant.statusOrEmpty().conditions().isEmpty()
        ? new Renewal(now, deadline)
        : new KeyPolicy(tenant).renewal(now, deadline);
  }

  /** The stored content, if its certificate can stay. Edits around the certificate are undone. */
  public Optional<Content> keep(SecretData stored) {
    Kubeconfig found = Kubeconfig.parse(stored.text(KEY)).orElse(null);
    if (found == null || !template.isFollowedBy(found)) {
      return Optional.empty();
    }
    return renewal
        .keep(found.certificate(), found.key(), profile, template.signer())
        .filter(credential -> Subject.of(credential).equals(Subject.of(profile)))
        .map(credential -> new Content(repaired(stored, found), renewal.dueAt(credential)));
  }

  public Content issue(SecretData stored, Issuer issuer) {
    Credential made = issuer.leaf(profile, template.signer());
    return new Content(
        stored.with(KEY, Yaml.write(document(made.certificatePem(), made.keyPem()))),
        renewal.dueAt(made));
  }

  // Compared by meaning, since Kamaji lays the same document out differently.
  private SecretData repaired(SecretData stored, Kubeconfig found) {
    Config wanted = document(found.certificate(), Pem.withPublicHalf(found.key()));
    Config config = Yaml.read(stored.text(KEY), Config.class).orElse(null);
    boolean same = config != null && meaning(config).equals(meaning(wanted));
    return same ? stored : stored.with(KEY, Yaml.write(wanted));
  }

  private static List<?> meaning(Config config) {
    return Arrays.asList(
        config.getClusters(), config.getUsers(), config.getContexts(), config.getCurrentContext());
  }

  private Config document(String certificate, String key) {
    return new Kubeconfig(
            template.server(), template.serverName(), template.authority(), certificate, key)
        .document(template.cluster(), generator, generator);
  }
}
