package io.kamaji.model.capi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.api.tenant.Egress;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.DeclaredDefaults;
import io.kamaji.json.Json;
import io.kamaji.json.MergePatch;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.rights.GuardedFields;
import io.kamaji.model.tenant.Adoption;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.model.validation.SpecRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The TenantControlPlane that a control plane wants: the live one, with the mapped fields replaced.
 *
 * @param held why a field cannot be changed; it keeps its value while the others are applied
 */
public record TenantPlan(TenantControlPlane wanted, Optional<Verdict> held) {
  private static final List<String> IMMUTABLE =
      List.of(
          "dataStoreSchema", "dataStoreUsername", "networkProfile.clusterDomain", Mapping.HEADLESS);

  /** Annotations that concern only the control plane, or that are the tenant's own records. */
  private static final Set<String> NOT_COPIED =
      Set.of(
          "kubectl.kubernetes.io/last-applied-configuration",
          ClusterApi.PAUSED,
          ClusterApi.DELETE_FOR_MOVE,
          Annotations.FILLED_ENDPOINT,
          Annotations.REMOTE_NAME,
          DeletionAnnotations.RETAINED_BECAUSE,
          DeletionAnnotations.OWNER_SEEN,
          DeletionAnnotations.SERVED,
          DeletionAnnotations.REPLACEMENT_SPENT,
          Annotations.MAPPED,
          Annotations.DATASTORE_SCHEMA,
          Annotations.DATASTORE_USER,
          Annotations.OTHER_DATASTORES,
          Annotations.MIGRATING_FROM,
          Annotations.CA_FINGERPRINT,
          Annotations.HIGHEST_STARTED_VERSION,
          Annotations.SERVICE_IP_FAMILY,
          Annotations.POD_IP_FAMILY,
          Annotations.PODS_RESTRICTED,
          Annotations.ADOPTED);

  /** Throws {@link InvalidField}, in the control plane's terms, if the tenant could not work. */
  public static TenantPlan of(ControlPlaneEndpoints endpoints) {
    TenantLink link = new TenantLink(endpoints.controlPlane());
    Optional<TenantControlPlane> live = endpoints.tenant();
    Optional<MappingRecord> last = live.flatMap(MappingRecord::of);
    boolean inherited =
        live.filter(link::inherits).isPresent()
            || last.filter(MappingRecord::inherited).isPresent();
    Map<String, JsonNode> fields =
        Mapping.fields(
            endpoints,
            inherited || live.flatMap(tenant -> new Adoption(tenant).time()).isPresent());
    // Until the control plane sets this, it is left to whoever has set it on the tenant.
    if (endpoints.spec().network().serviceType() == ControlPlane.ServiceType.LOAD_BALANCER
        && last.map(MappingRecord::nodePorts).isEmpty()) {
      fields.remove(Mapping.NODE_PORTS, MissingNode.getInstance());
    }
    Optional<String> seal = live.flatMap(tenant -> Takeover.seal(link, tenant, fields));

    TenantControlPlane wanted = new TenantControlPlane();
    wanted.setMetadata(metadata(link, live, inherited, seal));
    if (seal.isPresent()) {
      wanted.specify(live.orElseThrow().writtenSpec());
      return new TenantPlan(wanted, Optional.empty());
    }
    Optional<Verdict> held =
        live.filter(tenant -> tenant.getSpec() != null).flatMap(tenant -> hold(tenant, fields));
    ObjectNode spec =
        live.map(TenantControlPlane::writtenSpec)
            .map(found -> (ObjectNode) Json.tree(found))
            .orElseGet(Json::object);
    fields.forEach((field, value) -> MergePatch.put(spec, Json.pointer(field), value));
    DeclaredDefaults.fill(spec, TenantSpec.class);
    live.map(TenantControlPlane::getSpec).ifPresent(present -> keepExternalIp(present, spec));
    wanted.specify(Json.read(spec, TenantSpec.class));
    try {
      List<String> dns = SpecRules.validate(wanted).networks().dnsAddresses();
      MergePatch.put(spec, Json.pointer(Mapping.DNS), Json.tree(dns));
    } catch (InvalidField e) {
      throw new InvalidField(Mapping.reword(e.getMessage()));
    }
    wanted.specify(Json.read(spec, TenantSpec.class));
    return new TenantPlan(wanted, held);
  }

  public Verdict verdict() {
    ObjectMeta metadata = wanted.getMetadata();
    String title = "TenantControlPlane " + metadata.getNamespace() + "/" + metadata.getName();
    return held.orElse(
        Step.succeeded(
            MappingRecord.of(wanted).map(MappingRecord::seal).isPresent()
                ? title + " stays as Kamaji's provider left it until the next change."
                : title + " follows this control plane."));
  }

  /** Empty if the live tenant is as wanted. */
  public ObjectNode patchFor(TenantControlPlane live) {
    return MergePatch.between(((ObjectNode) Json.tree(live)).without("status"), Json.tree(wanted));
  }

  /** Refuses to redirect an external IP, which admission cannot see on the control plane. */
  private static void keepExternalIp(TenantSpec present, JsonNode wanted) {
    List<String> moved = GuardedFields.movingExternalIp(Json.tree(present), wanted);
    if (!moved.isEmpty()) {
      throw new InvalidField(
          Mapping.reword("spec." + moved.get(0)),
          "cannot change while the TenantControlPlane has allowAddressAsExternalIP; turn"
              + " that off there, and on again afterwards");
    }
  }

  private static Optional<Verdict> hold(TenantControlPlane live, Map<String, JsonNode> fields) {
    List<Verdict> held = new ArrayList<>();
    String present = live.getSpec().kubernetes().version();
    String version = requireNonNull(fields.get(Mapping.VERSION)).asText();
    Optional<String> objection =
        ControlPlaneRules.objectionToVersion(
            VersionRule.highestStarted(live, List.of()), present, version);
    if (objection.isPresent()) {
      fields.remove(Mapping.VERSION);
      String message =
          "%s. The control plane stays at %s; set spec.version back, as Cluster API holds new"
              + " workers to it.";
      held.add(Verdict.no("VersionRefused", message.formatted(objection.get(), present)));
    }
    ObjectNode spec = (ObjectNode) Json.tree(live.getSpec());
    // The recorded schema and user are immutable, whether or not the tenant's spec gives them.
    new TenantStorageState(live)
        .recordedNames()
        .ifPresent(
            names ->
                spec.put("dataStoreSchema", names.schema()).put("dataStoreUsername", names.user()));
    // An absent value means false, and is as immutable as true.
    boolean headless = live.getSpec().controlPlane().service().omitsClusterIp();
    MergePatch.put(spec, Json.pointer(Mapping.HEADLESS), Json.tree(headless));
    for (String field : IMMUTABLE) {
      JsonNode fixed = spec.at(Json.pointer(field));
      if (fixed.isMissingNode()) {
        continue;
      }
      JsonNode asked = fields.remove(field);
      if (asked != null && !asked.isMissingNode() && !asked.equals(fixed)) {
        String subject = Mapping.reword("The value of spec." + field);
        held.add(
            Verdict.no("FieldImmutable", subject + " cannot be changed, and stays " + fixed + "."));
      }
    }
    return held.stream().findFirst();
  }

  private static ObjectMeta metadata(
      TenantLink link,
      Optional<TenantControlPlane> live,
      boolean inherited,
      Optional<String> seal) {
    ObjectMeta source = link.controlPlane().getMetadata();
    Map<String, String> annotations = new TreeMap<>(source.getAnnotations());
    annotations.keySet().removeAll(NOT_COPIED);
    MappingRecord mapped =
        new MappingRecord(
            link.key(),
            source.getLabels().keySet().stream().sorted().toList(),
            List.copyOf(annotations.keySet()),
            inherited,
            seal.orElse(null),
            link.controlPlane().getSpec().network().allocateLoadBalancerNodePorts());

    ObjectMeta before = live.map(HasMetadata::getMetadata).orElseGet(ObjectMeta::new);
    ObjectMetaBuilder metadata =
        before.edit().withNamespace(link.namespace()).withName(link.name());
    live.flatMap(MappingRecord::of)
        .ifPresent(
            last -> {
              last.labels().forEach(metadata::removeFromLabels);
              // Anyone who may patch the tenant can edit this list, and the provider must not
              // remove for them what they could not remove themselves.
              last.annotations().stream()
                  .filter(key -> !NOT_COPIED.contains(key) && !key.equals(Egress.ANNOTATION))
                  .forEach(metadata::removeFromAnnotations);
            });
    if (!link.isRemote()) {
      metadata.withOwnerReferences(link.ownersOf(before));
    }
    // The Cluster's author could have planted Secrets that look like Kamaji's, to get unrestricted
    // pods.
    if (live.isEmpty()) {
      metadata.addToAnnotations(Annotations.PODS_RESTRICTED, "true");
    }
    // Going back to Kamaji's defaults needs a right, which is checked only on the tenant itself.
    if (live.filter(tenant -> Annotations.isTrue(tenant, Annotations.USE_DEFAULTS)).isPresent()) {
      annotations.put(Annotations.USE_DEFAULTS, "true");
    }
    return metadata
        .addToLabels(source.getLabels())
        .addToAnnotations(annotations)
        .addToAnnotations(Annotations.MAPPED, Json.write(mapped))
        .build();
  }
}
