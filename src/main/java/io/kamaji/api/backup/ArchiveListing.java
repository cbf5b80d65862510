package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** A request to list the archives in a bucket, whose credentials only the operator has. */
@Group("kamaji.clastix.io")
@Version("v1alpha1")
@JsonClassDescription(
    "Lists this namespace's archives in a BackupLocation, once. It is deleted after ten minutes.")
@AdditionalPrinterColumn(name = "Location", jsonPath = ".spec.location")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message")
public final class ArchiveListing extends CustomResource<ListingSpec, ListingStatus>
    implements Namespaced {}
