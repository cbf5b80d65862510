package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where archives go, and whose. */
public record LocationSpec(
    @JsonPropertyDescription(
            "The namespaces whose backups and restores may use it; '*' is all. Each has a folder of"
                + " its own, and can reach no other.")
        @Required
        @Size(min = 1)
        List<String> namespaces,
    @JsonPropertyDescription("A bucket of any server that speaks S3.") @Required S3 s3) {

  private static final String ENDPOINT =
      "^https?://([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+\\])(:[0-9]{1,5})?/?$";

  @ValidationRule(
      value = "has(self.credentialsSecret) != has(self.webIdentity)",
      message = "give either credentialsSecret or webIdentity")
  public record S3(
      @JsonPropertyDescription(
              "The server's URL, such as https://s3.eu-west-1.amazonaws.com, without the bucket.")
          @Required
          @Pattern(ENDPOINT)
          String endpoint,
      @JsonPropertyDescription("The region that requests are signed for.")
          @Default("us-east-1")
          @Pattern("^[A-Za-z0-9_-]+$")
          String region,
      @JsonPropertyDescription("Name of the bucket, which must exist.")
          @Required
          @Pattern("^[A-Za-z0-9][A-Za-z0-9._-]*$")
          String bucket,
      @JsonPropertyDescription(
              "Puts the bucket's name before the endpoint's host name, and not into the path. An"
                  + " endpoint that is an IP address is always addressed by path.")
          boolean virtualHost,
      @JsonPropertyDescription("A folder in the bucket.")
          @Pattern("^([A-Za-z0-9][A-Za-z0-9._-]*/?)*$")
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
          @Pattern(ENDPOINT)
          String endpoint) {}

  public record Credentials(
      @JsonPropertyDescription("Namespace of the Secret.") @Required @Pattern(Names.OBJECT)
          String namespace,
      @JsonPropertyDescription("Name of the Secret.") @Required @Pattern(Names.OBJECT)
          String name) {}

  public boolean allows(String namespace) {
    return namespaces.contains("*") || namespaces.contains(namespace);
  }
}
