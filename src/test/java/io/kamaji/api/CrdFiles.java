package io.kamaji.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceConversion;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaPropsBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRuleBuilder;
import io.kamaji.api.backup.ArchiveListing;
import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.json.Yaml;
import io.kamaji.kube.write.CrdInstaller;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates the CRDs from the Java types, adding what their annotations cannot say. */
public final class CrdFiles {

  public static final List<Path> FOLDERS =
      List.of(
          Path.of("kubernetes/crds"),
          Path.of("deploy/helm/kamaji/crds"),
          Path.of("deploy/helm/kamaji-crds/definitions"));

  private static final Set<String> TIMES =
      Set.of("lastUpdate", "lastUpdateTime", "lastTransitionTime");
  private static final Set<String> LONGS =
      Set.of(
          "observedGeneration",
          "bytes",
          "keys",
          "keysCopied",
          "generation",
          "runAsUser",
          "runAsGroup",
          "fsGroup",
          "supplementalGroups[]",
          "tolerationSeconds",
          "expirationSeconds",
          "seconds",
          "terminationGracePeriodSeconds",
          "deletionGracePeriodSeconds");
  private static final double LARGEST_INT = Integer.MAX_VALUE;
  private static final String QUANTITY =
      "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$";

  private CrdFiles() {}

  /** Helm would fail on the provider's CRDs where clusterctl has installed them first. */
  static List<Path> foldersOf(String fileName) {
    return fileName.contains(ClusterApi.CONTROL_PLANE_GROUP) ? FOLDERS.subList(0, 1) : FOLDERS;
  }

  public static String fileName(Class<? extends HasMetadata> type) {
    return HasMetadata.getFullResourceName(type) + ".yaml";
  }

  /** The text of each file, by its name. */
  static Map<String, String> render() {
    CustomResourceDefinition tenant = define(TenantControlPlane.class);
    tenant.getMetadata().setLabels(Map.of(ClusterApi.MOVABLE, ""));
    // The rules that keep a protection in the spec would not run on an object with no spec.
    tenant
        .getSpec()
        .getVersions()
        .get(0)
        .getSchema()
        .getOpenAPIV3Schema()
        .setXKubernetesValidations(
            List.of(
                new ValidationRuleBuilder()
                    .withRule("!has(oldSelf.spec) || has(self.spec)")
                    .withMessage("spec cannot be removed")
                    .build()));
    CustomResourceDefinition controlPlane = define(KamajiControlPlane.class);
    ContractCrds.addSeverity(controlPlane);
    return Stream.of(
            tenant,
            define(DataStore.class),
            define(KubeconfigGenerator.class),
            withoutScale(withSpec(define(TenantClass.class))),
            withSpec(define(ArchiveListing.class)),
            withSpec(define(BackupLocation.class)),
            withSpec(define(TenantBackup.class)),
            withSpec(define(TenantBackupSchedule.class)),
            withSpec(define(TenantRestore.class)),
            ContractCrds.forBothContracts(controlPlane),
            ContractCrds.forBothContracts(ContractCrds.template(controlPlane)))
        .collect(Collectors.toMap(crd -> crd.getMetadata().getName() + ".yaml", CrdFiles::text));
  }

  /** The generator takes the replicas of a class's template for the class's own. */
  private static CustomResourceDefinition withoutScale(CustomResourceDefinition crd) {
    crd.getSpec().getVersions().get(0).getSubresources().setScale(null);
    return crd;
  }

  private static CustomResourceDefinition withSpec(CustomResourceDefinition crd) {
    crd.getSpec()
        .getVersions()
        .get(0)
        .getSchema()
        .getOpenAPIV3Schema()
        .setRequired(List.of("spec"));
    return crd;
  }

  private static CustomResourceDefinition define(Class<? extends HasMetadata> type) {
    CustomResourceDefinition crd = generate(type);
    // The API server fills these in, and the operator compares what it finds with this file.
    crd.getSpec().setConversion(new CustomResourceConversion("None", null));
    // Deleting a CRD deletes every tenant, so neither Helm nor Argo CD may.
    crd.getMetadata()
        .setAnnotations(
            new TreeMap<>(
                Map.of(
                    "helm.sh/resource-policy",
                    "keep",
                    "argocd.argoproj.io/sync-options",
                    "Prune=false,Delete=false")));
    crd.getSpec().getNames().setListKind(HasMetadata.getKind(type) + "List");

    CustomResourceDefinitionVersion version = crd.getSpec().getVersions().get(0);
    List<String> declared =
        Arrays.stream(type.getAnnotationsByType(AdditionalPrinterColumn.class))
            .map(AdditionalPrinterColumn::name)
            .toList();
    version
        .getAdditionalPrinterColumns()
        .sort(Comparator.comparing(column -> declared.indexOf(column.getName())));
    version.getAdditionalPrinterColumns().stream()
        .filter(column -> column.getPriority() == 0)
        .forEach(column -> column.setPriority(null));

    JSONSchemaProps root = version.getSchema().getOpenAPIV3Schema();
    root.setDescription(type.getAnnotation(JsonClassDescription.class).value());
    root.getProperties().get("spec").setDescription("What is wanted.");
    root.getProperties().get("status").setDescription("What the operator last saw and did.");
    refine("", root);
    root.getProperties().get("status").getProperties().values().forEach(CrdFiles::abridgeTemplate);
    JSONSchemaProps spec = root.getProperties().get("spec");
    restoreDefaults(specOf(type), spec);
    if (type == TenantClass.class) {
      describeSelector(spec.getProperties().get("namespaceSelector"));
    }
    if (type == KubeconfigGenerator.class) {
      describeSelector(spec.getProperties().get("namespaceSelector"));
      describeSelector(spec.getProperties().get("tenantControlPlaneSelector"));
    }
    return crd;
  }

  /** Under the revision of the checked-in file if nothing has changed, and else under the next. */
  private static String text(CustomResourceDefinition crd) {
    Path file = FOLDERS.get(0).resolve(crd.getMetadata().getName() + ".yaml");
    try {
      String before = Files.exists(file) ? Files.readString(file) : "";
      int revision = CrdInstaller.revisionIn(before);
      return text(crd, revision).equals(before) ? before : text(crd, revision + 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(CustomResourceDefinition crd, int revision) {
    crd.getSpec()
        .getVersions()
        .forEach(
            version -> version.getSchema().getOpenAPIV3Schema().setTitle("Revision " + revision));
    String yaml =
        Yaml.write(crd)
            .replaceAll("(m(in|ax)imum: [0-9]+)\\.0\n", "$1\n")
            .replace(String.valueOf(LARGEST_INT), String.valueOf(Integer.MAX_VALUE));
    return CrdInstaller.digestLine(Yaml.read(yaml, JsonNode.class).orElseThrow())
        + "# Generated from the Java types by hack/generate.\n"
        + yaml;
  }

  private static Class<?> specOf(Class<? extends HasMetadata> type) {
    return (Class<?>) ((ParameterizedType) type.getGenericSuperclass()).getActualTypeArguments()[0];
  }

  // The client's own type carries neither descriptions nor rules.
  private static void describeSelector(JSONSchemaProps selector) {
    selector.setXKubernetesMapType("atomic");
    selector.getProperties().get("matchLabels").setDescription("Labels that must all be present.");
    JSONSchemaProps terms = selector.getProperties().get("matchExpressions");
    terms.setDescription("Terms that must all hold.");
    terms.setXKubernetesListType("atomic");
    JSONSchemaProps term = terms.getItems().getSchema();
    term.setRequired(List.of("key", "operator"));
    term.getProperties().get("key").setDescription("The label's key.");
    term.getProperties().get("operator").setDescription("In, NotIn, Exists or DoesNotExist.");
    JSONSchemaProps values = term.getProperties().get("values");
    values.setDescription("At least one for In and NotIn, and none for the others.");
    values.setXKubernetesListType("atomic");
  }

  // The generator passes a default through its Java type, which turns {} into {"port": 0}.
  private static void restoreDefaults(Class<?> type, JSONSchemaProps schema) {
    for (RecordComponent field : type.getRecordComponents()) {
      if (field.getType().isRecord()) {
        JSONSchemaProps property = schema.getProperties().get(field.getName());
        Default declared = field.getAccessor().getAnnotation(Default.class);
        if (declared != null) {
          property.setDefault(Json.parse(declared.value()));
        }
        restoreDefaults(field.getType(), property);
      }
    }
  }

  /** A template in status was validated in its class's spec, and its schema is 4,000 lines. */
  private static void abridgeTemplate(JSONSchemaProps parent) {
    parent
        .getProperties()
        .computeIfPresent(
            "template",
            (name, full) ->
                new JSONSchemaPropsBuilder()
                    .withType("object")
                    .withDescription(full.getDescription())
                    .withXKubernetesPreserveUnknownFields(true)
                    .build());
  }

  private static void refine(String name, JSONSchemaProps schema) {
    if ("integer".equals(schema.getType())) {
      schema.setFormat(LONGS.contains(name) ? "int64" : "int32");
    }
    // The generator finds a record component's rule twice, on the field and on the accessor.
    schema.setXKubernetesValidations(
        schema.getXKubernetesValidations().stream().distinct().toList());
    if (TIMES.contains(name)) {
      schema.setFormat("date-time");
    }
    switch (name) {
      // The API server does not enforce a format, and these kinds have no webhook that would.
      case "keep", "maxTenants" -> schema.setMaximum(LARGEST_INT);
      case "content" -> schema.setFormat("byte");
      case "preferredAddressTypes" -> schema.setXKubernetesListType("set");
      case "limits", "requests" ->
          schema.getAdditionalProperties().getSchema().setPattern(QUANTITY);
      case "sizeLimit", "divisor" -> schema.setPattern(QUANTITY);
      case "dataStoreSelector", "tenantSelector" -> describeSelector(schema);
      case "manifests" -> {
        schema.setXKubernetesListType("map");
        schema.setXKubernetesListMapKeys(List.of("name"));
      }
      case "dataStoreQuota" -> {
        // No sign and no exponent, which could ask for a number of any length.
        JSONSchemaProps size = schema.getProperties().get("size");
        size.setXKubernetesValidations(
            List.of(
                new ValidationRuleBuilder()
                    .withRule(
                        "type(self) == int ||"
                            + " self.matches('^[0-9]{1,18}([.][0-9]{1,9})?([KMGTP]i|[kMGTP])?$')")
                    .withMessage("dataStoreQuota.size must be a size such as 500Mi or 2G")
                    .build()));
        size.setMinimum(0.0);
      }
      case "routeRef" -> schema.getProperties().get("name").setDefault(TextNode.valueOf(""));
      case "conditions" -> {
        schema.setXKubernetesListType("map");
        schema.setXKubernetesListMapKeys(List.of("type"));
        schema.getItems().getSchema().setRequired(List.of("type", "status"));
      }
      default -> {}
    }
    schema.getProperties().forEach(CrdFiles::refine);
    if (schema.getItems() != null) {
      refine(name + "[]", schema.getItems().getSchema());
    }
  }

  private static CustomResourceDefinition generate(Class<? extends HasMetadata> type) {
    List<HasMetadata> generated = new ArrayList<>();
    new CRDGenerator()
        .customResourceClasses(List.of(type))
        .withOutput(new Discard())
        .withPostProcessor(
            new CRDPostProcessor() {
              @Override
              public HasMetadata process(HasMetadata crd, String specVersion) {
                generated.add(crd);
                return crd;
              }
            })
        .generate();
    return (CustomResourceDefinition) generated.get(0);
  }

  private static final class Discard extends CRDGenerator.AbstractCRDOutput<OutputStream> {
    @Override
    protected OutputStream createStreamFor(String name) {
      return OutputStream.nullOutputStream();
    }

    @Override
    public URI crdURI(String name) {
      return Path.of(name).toUri();
    }
  }
}
