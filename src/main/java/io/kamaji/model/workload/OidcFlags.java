package io.kamaji.model.workload;

import io.kamaji.api.tenant.Oidc;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Pem;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The API server's flags for {@code spec.oidc}. */
public final class OidcFlags {
  private static final String FIELD = "spec.oidc.";

  private OidcFlags() {}

  public static void check(Tenant tenant, Oidc oidc) {
    ComponentFlags.refuseBeside(
        tenant,
        "spec.oidc",
        flag -> flag.startsWith("--oidc-") || flag.equals("--authentication-config"));
    if (!isIssuer(oidc.issuerURL().strip())) {
      throw new InvalidField(
          FIELD + "issuerURL", "must be an https URL with no user, query or fragment");
    }
    if (oidc.issuerURL().strip().equals(ComponentFlags.SERVICE_ACCOUNT_ISSUER)) {
      throw new InvalidField(FIELD + "issuerURL", "is the issuer of service-account tokens");
    }
    if (oidc.clientID().isBlank()) {
      throw new InvalidField(FIELD + "clientID", "must not be blank");
    }
    if (oidc.requiredClaims().keySet().stream()
        .anyMatch(claim -> claim.isBlank() || claim.contains("="))) {
      throw new InvalidField(
          FIELD + "requiredClaims", "a claim's name must not be blank or hold '='");
    }
    try {
      authority(oidc);
    } catch (InvalidPemException e) {
      throw new InvalidField(FIELD + "certificateAuthority", String.valueOf(e.getMessage()));
    }
  }

  /** Only the certificates, so that a private key pasted in with them reaches no pod. */
  static Optional<String> authority(Oidc oidc) {
    return Text.given(oidc.certificateAuthority())
        .map(text -> Pem.certificates(text).stream().map(Pem::of).collect(Collectors.joining()));
  }

  static List<String> of(Oidc oidc) {
    String algorithms =
        oidc.signingAlgorithms().stream().map(Enum::name).collect(Collectors.joining(","));
    List<String> flags = new ArrayList<>();
    add(flags, "issuer-url", oidc.issuerURL());
    add(flags, "client-id", oidc.clientID());
    add(flags, "username-claim", oidc.usernameClaim());
    add(flags, "username-prefix", oidc.usernamePrefix());
    add(flags, "groups-claim", oidc.groupsClaim());
    add(flags, "groups-prefix", oidc.groupsPrefix());
    add(flags, "signing-algs", algorithms);
    add(flags, "ca-file", authority(oidc).isPresent() ? ApiServerFiles.OIDC_CA.path() : null);
    new TreeMap<>(oidc.requiredClaims())
        .forEach((claim, value) -> add(flags, "required-claim", claim + "=" + value));
    return flags;
  }

  // The kubelet would expand $(NAME), and reads $$ as $.
  private static void add(List<String> flags, String name, @Nullable String value) {
    Text.given(value)
        .ifPresent(text -> flags.add("--oidc-" + name + "=" + text.replace("$", "$$")));
  }

  private static boolean isIssuer(String text) {
    try {
      URI url = URI.create(text);
      return "https".equals(url.getScheme())
          && url.getHost() != null
          && url.getRawUserInfo() == null
          && url.getRawQuery() == null
          && url.getRawFragment() == null;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }
}
