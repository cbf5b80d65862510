package io.kamaji.api.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** Which archive to put into which tenant. */
@ValidationRule(value = "self == oldSelf", message = "a restore cannot be changed; create another")
@ValidationRule(
    value =
        "[has(self.backup), has(self.archive), has(self.file)].filter(given, given).size() == 1",
    message = "give either backup, or location and archive")
@ValidationRule(
    value = "has(self.location) == has(self.archive)",
    message = "location and archive go together")
@ValidationRule(
    value =
        "!(has(self.keysOnly) && self.keysOnly) || !(has(self.dataStore) || has(self.fromNamespace)"
            + " || has(self.newPKI) && self.newPKI)",
    message = "keysOnly cannot go with dataStore, fromNamespace or newPKI")
public record RestoreSpec(
    @JsonPropertyDescription(
            "Name of a TenantControlPlane in this namespace. If there is none, it is created from"
                + " the archive's spec.")
        @Required
        @ValidationRule(value = Names.IS_OBJECT, message = "tenant" + Names.NOT_OBJECT)
        String tenant,
    @JsonPropertyDescription(KeySecret.DESCRIPTION) @Required KeySecret keySecret,
    @JsonPropertyDescription("Name of a TenantBackup in this namespace.")
        @ValidationRule(value = Names.IS_OBJECT, message = "backup" + Names.NOT_OBJECT)
        @Nullable String backup,
    @JsonPropertyDescription("Name of a BackupLocation, for an archive whose TenantBackup is gone.")
        @ValidationRule(value = Names.IS_OBJECT, message = "location" + Names.NOT_OBJECT)
        @Nullable String location,
    @JsonPropertyDescription("The archive in this namespace's folder there, as TENANT/NAME.")
        @ValidationRule(
            value = Names.IS_ARCHIVE,
            message = "archive must be TENANT/NAME, as kubectl kamaji archives lists it")
        @Nullable String archive,
    @JsonPropertyDescription(FileTransfer.DESCRIPTION) @Nullable FileTransfer file,
    @JsonPropertyDescription(
            "For a copy of another namespace's tenant: the namespace of the key, the TenantBackup"
                + " and the folder. The restore waits until the key's Secret there has the"
                + " annotation copy.kamaji.clastix.io/UID, with this restore's UID.")
        @ValidationRule(
            value = "self.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')",
            message = "fromNamespace must be the name of a namespace")
        @Nullable String fromNamespace,
    @JsonPropertyDescription(
            "Puts back only the key Secrets that the tenant has lost. Its data and its pods are"
                + " left alone.")
        boolean keysOnly,
    @JsonPropertyDescription(
            "The DataStore of a tenant that is created. Defaults to the archive's.")
        @ValidationRule(value = Names.IS_OBJECT, message = "dataStore" + Names.NOT_OBJECT)
        @Nullable String dataStore,
    @JsonPropertyDescription("Needed if the tenant exists, since all its data is replaced.")
        boolean overwrite,
    @JsonPropertyDescription(
            "Leaves out the archive's PKI, as is done unasked while the original lives in this"
                + " namespace.")
        boolean newPKI,
    @JsonPropertyDescription(
            "If the store's revision cannot be raised, skips the 90 seconds in which watchers are"
                + " told to list again. Kubelets and other watchers must then be restarted.")
        boolean acceptWatcherRestart) {}
