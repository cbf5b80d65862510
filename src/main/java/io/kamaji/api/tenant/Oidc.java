package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sign-in to a tenant with the tokens of an OpenID Connect issuer. */
public record Oidc(
    @JsonPropertyDescription("The issuer's https URL, exactly as in its tokens' iss claim.")
        @Required
        String issuerURL,
    @JsonPropertyDescription("The audience that a token must name.") @Required @Size(min = 1)
        String clientID,
    @JsonPropertyDescription("The claim that names the user. Defaults to sub.")
        @Nullable String usernameClaim,
    @JsonPropertyDescription(
            "Put before each user's name. Defaults to the issuer's URL and '#', unless the claim is"
                + " email; '-' means none.")
        @Nullable String usernamePrefix,
    @JsonPropertyDescription("The claim that lists the user's groups.")
        @Nullable String groupsClaim,
    @JsonPropertyDescription(
            "Put before each group's name. Without it, the issuer can name system:masters.")
        @Nullable String groupsPrefix,
    @JsonPropertyDescription("Claims that a token must carry, with their values.") @EmptyIfAbsent
        Map<String, String> requiredClaims,
    @JsonPropertyDescription("The signatures that are accepted. Defaults to RS256.") @EmptyIfAbsent
        List<Signature> signingAlgorithms,
    @JsonPropertyDescription(
            "PEM certificates of the CA that signed the issuer's own. Defaults to the image's"
                + " roots.")
        @Nullable String certificateAuthority) {

  public static final String DESCRIPTION =
      "Lets users sign in with the tokens of an OpenID Connect issuer.";

  public enum Signature {
    RS256,
    RS384,
    RS512,
    ES256,
    ES384,
    ES512,
    PS256,
    PS384,
    PS512
  }
}
