package io.kamaji.api.generator;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** Generates one user's kubeconfig for each of many tenants. */
@Group("kamaji.clastix.io")
@Version("v1alpha1")
@ShortNames("kc")
@Categories("kamaji")
@JsonClassDescription(
    "Keeps a kubeconfig for one user in a Secret TENANT-GENERATOR beside each tenant that it"
        + " selects. It grants that user no rights.")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
    name = "Tenants",
    jsonPath = ".status.resources",
    type = AdditionalPrinterColumn.Type.INTEGER,
    priority = 1)
@AdditionalPrinterColumn(
    name = "Available",
    jsonPath = ".status.availableResources",
    type = AdditionalPrinterColumn.Type.INTEGER,
    priority = 1)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.errors[0].message", priority = 1)
public final class KubeconfigGenerator extends CustomResource<GeneratorSpec, GeneratorStatus> {
  /** The label that names a Secret's generator. */
  public static final String MANAGED_BY = "kamaji.clastix.io/managed-by";

  /** The label that names a Secret's tenant. */
  public static final String MANAGED_FOR = "kamaji.clastix.io/managed-for";
}
