package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where archives are stored, and which namespaces may store them there. */
public record LocationSpec(
    @JsonPropertyDescription(
            "The namespaces whose backups and restores may use it; '*' is all. Each has a folder of"
                + " its own, and can reach no other.")
        @Required
        @Size(min = 1)
        List<String> namespaces,
    @JsonPropertyDescription("A bucket of any server that speaks S3.") @Required S3 s3) {

  private static final String IS_ENDPOINT =
      "self.matches(r'^https?://([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+\\])(:[0-9]{1,5})?/?$')";

  @ValidationRule(
      value = "has(self.credentialsSecret) != has(self.webIdentity)",
      message = "give either credentialsSecret or webIdentity")
  public record S3(
      @JsonPropertyDescription(
              "The server's URL, such as https://s3.eu-west-1.amazonaws.com, without the bucket.")
          @Required
          @ValidationRule(
              value = IS_ENDPOINT,
              message =
                  "s3.endpoint must be https://HOST or http://HOST, with a port if need be and no"
                      + " path")
          String endpoint,
      @JsonPropertyDescription("The region that requests are signed for.")
          @Default("us-east-1")
          @ValidationRule(
              value = "self.matches('^[A-Za-z0-9_-]+$')",
              message = "region must be letters, digits, '_' and '-'")
          String region,
      @JsonPropertyDescription("Name of the bucket, which must exist.")
          @Required
          @ValidationRule(
              value = "self.matches('^[A-Za-z0-9][A-Za-z0-9._-]*$')",
              message = "bucket must be a name of letters, digits, '.', '_' and '-', and not a URL")
          String bucket,
      @JsonPropertyDescription(
              "Puts the bucket's name before the endpoint's host name, and not into the path. An"
                  + " endpoint that is an IP address is always addressed by path.")
          boolean virtualHost,
      @JsonPropertyDescription("A folder in the bucket.")
          @ValidationRule(
              value = "self.matches('^([A-Za-z0-9][A-Za-z0-9._-]*/?)*$')",
              message = "prefix must be folders such as a/b, each starting with a letter or digit")
          @Nullable String prefix,
      @JsonPropertyDescription(
              "PEM certificates of the CA that signed the server's own. Defaults to the well-known"
                  + " ones.")
          @Nullable String certificateAuthority,
      @JsonPropertyDescription(
              "The Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and with"
                  + " AWS_SESSION_TOKEN if they are temporary.")
          @Nullable Credentials credentialsSecret,
      @JsonPropertyDescription(
              "A role to assume with the token in the operator's AWS_WEB_IDENTITY_TOKEN_FILE.")
          @Nullable WebIdentity webIdentity) {}

  public record WebIdentity(
      @JsonPropertyDescription("The role's ARN.") @Required @Size(min = 20, max = 2048)
          String roleARN,
      @JsonPropertyDescription(
              "URL of the token service, such as https://sts.eu-west-1.amazonaws.com.")
          @Required
          @ValidationRule(
              value = IS_ENDPOINT,
              message =
                  "webIdentity.endpoint must be https://HOST or http://HOST, with a port if need be"
                      + " and no path")
          String endpoint) {}

  public record Credentials(
      @JsonPropertyDescription("Namespace of the Secret.")
          @Required
          @ValidationRule(
              value = Names.IS_OBJECT,
              message = "credentialsSecret.namespace" + Names.NOT_OBJECT)
          String namespace,
      @JsonPropertyDescription("Name of the Secret.")
          @Required
          @ValidationRule(
              value = Names.IS_OBJECT,
              message = "credentialsSecret.name" + Names.NOT_OBJECT)
          String name) {}

  public boolean allows(String namespace) {
    return namespaces.contains("*") || namespaces.contains(namespace);
  }
}
