package io.kamaji.api.datastore;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a store is and how the operator signs in to it. */
@ValidationRule(
    value =
        "(self.driver == \"etcd\") ? (self.tlsConfig != null &&"
            + " (has(self.tlsConfig.certificateAuthority.privateKey.secretReference) ||"
            + " has(self.tlsConfig.certificateAuthority.privateKey.content))) : true",
    message =
        "etcd needs tlsConfig.certificateAuthority.privateKey, as content or a secretReference")
@ValidationRule(
    value =
        "(self.driver == \"etcd\") ? (self.tlsConfig != null &&"
            + " (has(self.tlsConfig.clientCertificate.certificate.secretReference) ||"
            + " has(self.tlsConfig.clientCertificate.certificate.content))) : true",
    message = "etcd needs tlsConfig.clientCertificate.certificate, as content or a secretReference")
@ValidationRule(
    value =
        "(self.driver == \"etcd\") ? (self.tlsConfig != null &&"
            + " (has(self.tlsConfig.clientCertificate.privateKey.secretReference) ||"
            + " has(self.tlsConfig.clientCertificate.privateKey.content))) : true",
    message = "etcd needs tlsConfig.clientCertificate.privateKey, as content or a secretReference")
@ValidationRule(
    value =
        "(self.driver != \"etcd\" && has(self.tlsConfig) && has(self.tlsConfig.clientCertificate))"
            + " ? (((has(self.tlsConfig.clientCertificate.certificate.secretReference) ||"
            + " has(self.tlsConfig.clientCertificate.certificate.content)))) : true",
    message = "tlsConfig.clientCertificate.certificate needs content or a secretReference")
@ValidationRule(
    value =
        "(self.driver != \"etcd\" && has(self.basicAuth)) ?"
            + " ((has(self.basicAuth.username.secretReference) ||"
            + " has(self.basicAuth.username.content))) : true",
    message = "basicAuth.username needs content or a secretReference")
@ValidationRule(
    value =
        "(self.driver != \"etcd\" && has(self.basicAuth)) ?"
            + " ((has(self.basicAuth.password.secretReference) ||"
            + " has(self.basicAuth.password.content))) : true",
    message = "basicAuth.password needs content or a secretReference")
@ValidationRule(
    value = "(self.driver != \"etcd\") ? (has(self.tlsConfig) || has(self.basicAuth)) : true",
    message = "this driver needs tlsConfig or basicAuth")
@ValidationRule(
    value =
        "self.driver == \"PostgreSQL\" || !has(self.tlsConfig) || !has(self.tlsConfig.sslMode) ||"
            + " self.tlsConfig.sslMode == \"verify-full\"",
    message =
        "tlsConfig.sslMode verify-ca needs PostgreSQL, since tenants on other drivers can verify a"
            + " CA only together with the name")
@ValidationRule(
    value = "self.driver == \"etcd\" || !(has(self.upkeep) || has(self.tenantCeiling))",
    message = "upkeep and tenantCeiling need etcd, since no other driver has a shared quota")
@ValidationRule(
    value = "oldSelf == null || self.driver == oldSelf.driver",
    message = "a DataStore keeps the driver that it was created with")
public record DataStoreSpec(
    @JsonPropertyDescription(
            "The kind of store. Tenants reach etcd directly, and the others through a kine"
                + " sidecar.")
        @Required
        @ValidationRule(value = "self == oldSelf", message = "driver cannot be changed")
        Kind driver,
    @JsonPropertyDescription(
            "The store's members, each as HOST:PORT with no scheme and IPv6 in brackets.")
        @Required
        @Size(min = 1)
        List<String> endpoints,
    @JsonPropertyDescription("The administrator's login. etcd does not use it.")
        @Nullable BasicAuth basicAuth,
    @JsonPropertyDescription("Certificates for TLS. etcd needs all four entries.")
        @Nullable TlsConfig tlsConfig,
    @JsonPropertyDescription(
            "The store takes no further tenant once it has this many. Lowering it moves nobody.")
        @Min(0)
        @Nullable Integer maxTenants,
    @JsonPropertyDescription("Takes no further tenants. Those that it has stay.") boolean closed,
    @JsonPropertyDescription(
            "Takes new tenants only from the namespaces with these labels; if absent, from all."
                + " Those that it has stay.")
        @Nullable LabelSelector namespaceSelector,
    @JsonPropertyDescription(
            "Whether the operator compacts and defragments this etcd, and clears its alarm NOSPACE."
                + " Left out, it does so only for the etcd that the chart installed.")
        @Nullable Boolean upkeep,
    @JsonPropertyDescription(
            "The most that one tenant may store in this etcd, and write to it in five minutes, such"
                + " as 1Gi. 0 sets no limit. Left out, it is a quarter of etcd's quota while the"
                + " store has several tenants.")
        @ValidationRule(
            value =
                "type(self) == int ? self >= 0 :"
                    + " self.matches('^[0-9]{1,18}([.][0-9]{1,9})?([KMGT]i|[kMGT])?$')",
            message = "must be a size such as 1Gi, or 0")
        @Nullable Quantity tenantCeiling,
    @JsonPropertyDescription(
            "Closes the store, moves its tenants to others, and then removes the copies that they"
                + " leave behind.")
        @Nullable DrainSpec drain) {

  /** Whether the server's certificate need not be for the endpoint's name. */
  public boolean verifiesCaOnly() {
    return tlsConfig != null && tlsConfig.sslMode() == SslMode.VERIFY_CA;
  }

  public enum Kind {
    etcd,
    MySQL,
    PostgreSQL,
    NATS;

    public DriverCapabilities capabilities() {
      return DriverCapabilities.of(this);
    }
  }

  public record BasicAuth(
      @JsonPropertyDescription("The administrator's name.") @Required Content username,
      @JsonPropertyDescription("The administrator's password.") @Required Content password) {}

  public record TlsConfig(
      @JsonPropertyDescription("The CA that the store's certificates chain to.") @Required
          Authority certificateAuthority,
      @JsonPropertyDescription(
              "The operator's identity. On etcd its common name must be a user with the role root.")
          @Nullable ClientCertificate clientCertificate,
      @JsonPropertyDescription(
              "With verify-full, the default, the server's certificate must be for the endpoint's"
                  + " name. With verify-ca, for PostgreSQL only, any certificate of the CA will do,"
                  + " so that CA must sign for no other server.")
          @Nullable SslMode sslMode) {}

  public enum SslMode {
    @JsonProperty("verify-full")
    VERIFY_FULL,
    @JsonProperty("verify-ca")
    VERIFY_CA
  }

  public record Authority(
      @JsonPropertyDescription("The CA's certificate, as PEM.") @Required Content certificate,
      @JsonPropertyDescription(
              "The CA's key, as PEM. It signs the tenants' client certificates on etcd, and on an"
                  + " SQL server that lets clientCertificate sign in with no password.")
          @Nullable Content privateKey) {}

  public record ClientCertificate(
      @JsonPropertyDescription("The certificate, as PEM.") @Required Content certificate,
      @JsonPropertyDescription("Its key, as PEM.") @Required Content privateKey) {}

  public record Content(
      @JsonPropertyDescription("The value, base64-encoded. It wins over secretReference.")
          @Nullable String content,
      @JsonPropertyDescription("The Secret that holds the value.")
          @Nullable SecretKeyReference secretReference) {
    @Override
    public String toString() {
      return "Content[secretReference=" + secretReference + "]";
    }
  }

  public record SecretKeyReference(
      @JsonPropertyDescription("Namespace of the Secret.") @Nullable String namespace,
      @JsonPropertyDescription("Name of the Secret.") @Nullable String name,
      @JsonPropertyDescription("The key in the Secret's data.") @Required @Size(min = 1)
          String keyPath) {}
}
