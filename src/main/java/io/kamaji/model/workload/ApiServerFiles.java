package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFile;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFileBuilder;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeSource;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.kamaji.json.Json;
import io.kamaji.model.tenant.Tenant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Files that the API server gets from the spec. Each is a pod annotation, mounted through the
 * downward API, so a pod keeps the file that it started with and a change causes a rollout.
 */
enum ApiServerFiles {
  OIDC_CA("oidc-ca.crt"),
  AUDIT_POLICY("audit-policy.json");

  private static final String VOLUME = "api-server-files";
  private static final String FOLDER = "/etc/kamaji/files";

  private final String file;

  ApiServerFiles(String file) {
    this.file = file;
  }

  String path() {
    return FOLDER + "/" + file;
  }

  static Map<String, String> annotations(Tenant tenant) {
    Map<String, String> annotations = new TreeMap<>();
    contents(tenant).forEach((file, text) -> annotations.put(file.annotation(), text));
    return annotations;
  }

  static Optional<Volume> volume(Tenant tenant) {
    List<DownwardAPIVolumeFile> items =
        contents(tenant).keySet().stream().map(ApiServerFiles::item).toList();
    var source = new DownwardAPIVolumeSource(/* defaultMode= */ null, items);
    return items.isEmpty()
        ? Optional.empty()
        : Optional.of(new VolumeBuilder().withName(VOLUME).withDownwardAPI(source).build());
  }

  private DownwardAPIVolumeFile item() {
    return new DownwardAPIVolumeFileBuilder()
        .withPath(file)
        .withNewFieldRef("v1", "metadata.annotations['" + annotation() + "']")
        .build();
  }

  static Optional<VolumeMount> mount(Tenant tenant) {
    return contents(tenant).isEmpty()
        ? Optional.empty()
        : Optional.of(PodVolumes.mount(VOLUME, FOLDER));
  }

  private String annotation() {
    return "kube-apiserver.kamaji.clastix.io/" + file;
  }

  private static Map<ApiServerFiles, String> contents(Tenant tenant) {
    Map<ApiServerFiles, String> contents = new EnumMap<>(ApiServerFiles.class);
    Optional.ofNullable(tenant.spec().oidc())
        .flatMap(OidcFlags::authority)
        .ifPresent(text -> contents.put(OIDC_CA, text));
    tenant
        .spec()
        .auditLog()
        .ifPresent(audit -> contents.put(AUDIT_POLICY, Json.write(AuditPolicy.of(audit))));
    return contents;
  }
}
