package io.kamaji.model.guest;

import io.kamaji.api.tenant.Addons;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Tenant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Renders kubeadm's Corefile with the user's additions, which may not escape their block. */
public final class Corefile {
  /** A quoted word, a comment or a bare word. An unclosed quote matches as a bare word. */
  private static final Pattern TOKEN =
      Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|#[^\\n]*|[^\\s#]+", Pattern.DOTALL);

  // The user's directives come first, because the first matching `forward` wins.
  private static final String FORM =
      """
      .:53 {
      %2$s    errors
          health {
             lameduck 5s
          }
          ready
          kubernetes %1$s in-addr.arpa ip6.arpa {
             pods insecure
             fallthrough in-addr.arpa ip6.arpa
             ttl 30
          }
          prometheus :9153
          forward . /etc/resolv.conf {
             max_concurrent 1000
          }
          cache 30 {
             disable success %1$s
             disable denial %1$s
          }
          loop
          reload
          loadbalance
      }
      %3$s\
      """;

  private Corefile() {}

  public static String of(Tenant tenant, Addons.CoreDns addon) {
    return FORM.formatted(
        tenant.network().clusterDomain(),
        addition("additionalDirectives", addon.additionalDirectives(), 4),
        addition("additionalServers", addon.additionalServers(), 0));
  }

  private static String addition(String field, @Nullable String given, int indent) {
    String text = Text.given(given).map(found -> found.indent(indent)).orElse("");
    String path = "spec.addons.coreDNS." + field;
    int depth = 0;
    for (Matcher tokens = TOKEN.matcher(text); tokens.find(); ) {
      String token = tokens.group();
      if (token.startsWith("\"") && (token.length() == 1 || !token.endsWith("\""))) {
        throw new InvalidField(path, "has a quote that is never closed");
      }
      // CoreDNS reads a quoted brace as a brace.
      String word = token.replaceAll("^\"|\"$", "");
      depth += word.equals("{") ? 1 : word.equals("}") ? -1 : 0;
      if (depth < 0) {
        throw new InvalidField(path, "has a '}' that closes no block of its own");
      }
    }
    if (depth > 0) {
      throw new InvalidField(
          path, "has a '{' that is never closed; braces need spaces around them");
    }
    return text;
  }
}
