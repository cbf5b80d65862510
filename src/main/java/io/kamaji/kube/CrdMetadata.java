package io.kamaji.kube;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import io.kamaji.json.Json;
import java.net.HttpURLConnection;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Reads a CRD live without its schema, which the client's own calls always fetch and parse. */
public final class CrdMetadata {
  private static final String PATH = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/";

  private CrdMetadata() {}

  /** Empty if there is no such CRD. */
  public static Optional<ObjectMeta> read(KubernetesClient client, String name) {
    HttpClient http = client.getHttpClient();
    HttpResponse<String> response;
    try {
      response =
          http.sendAsync(
                  http.newHttpRequestBuilder()
                      .uri(URLUtils.join(client.getMasterUrl().toString(), PATH + name))
                      .header(
                          "Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1")
                      .timeout(client.getConfiguration().getRequestTimeout(), TimeUnit.MILLISECONDS)
                      .build(),
                  String.class)
              .join();
    } catch (CompletionException e) {
      throw new KubernetesClientException("cannot read CRD " + name, e);
    }
    if (response.code() == HttpURLConnection.HTTP_NOT_FOUND) {
      return Optional.empty();
    }
    if (!response.isSuccessful()) {
      throw new KubernetesClientException(
          new StatusBuilder()
              .withCode(response.code())
              .withMessage(
                  "cannot get CustomResourceDefinition %s: HTTP %d"
                      .formatted(name, response.code()))
              .build());
    }
    return Optional.of(Json.read(Json.parse(response.body()).path("metadata"), ObjectMeta.class));
  }
}
