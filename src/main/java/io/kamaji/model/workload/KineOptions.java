package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The options in the query string of kine's endpoint.
 *
 * @param verifiesCaOnly whether PostgreSQL's certificate need not be for the endpoint's name
 * @param natsReplicas the bucket's replicas; kine does not start if it is given another number
 */
public record KineOptions(boolean verifiesCaOnly, int natsReplicas) {
  public static final KineOptions DEFAULT = new KineOptions(false, 1);

  private static final String VERIFY_CA = "?sslmode=verify-ca";
  private static final String REPLICAS = "&replicas=";
  private static final Pattern REPLICAS_GIVEN = Pattern.compile(REPLICAS + "([1-5])");

  /** The options that the pods run with, which are kept while the store cannot be asked. */
  public static KineOptions in(Deployment deployment) {
    String endpoint = Kine.endpointIn(deployment).orElse("");
    Matcher replicas = REPLICAS_GIVEN.matcher(endpoint);
    return new KineOptions(
        endpoint.endsWith(VERIFY_CA), replicas.find() ? Integer.parseInt(replicas.group(1)) : 1);
  }

  String forPostgres() {
    return verifiesCaOnly ? VERIFY_CA : "";
  }

  String forNats() {
    return natsReplicas > 1 ? REPLICAS + natsReplicas : "";
  }
}
