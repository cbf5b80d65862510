package io.kamaji.value.addon;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Names one object of an add-on. A list of these is stored in the tenant, so fields may only be
 * added.
 *
 * @param namespace empty if the object has none, or its manifest gave none
 * @param once whether it is left to the tenant's users after it has been created
 */
public record AddonRef(
    String apiVersion, String kind, String namespace, String name, boolean once) {
  private static final Pattern API_VERSION =
      Pattern.compile("([a-z0-9][-.a-z0-9]{0,252}/)?[a-z0-9]{1,63}");
  private static final Pattern KIND = Pattern.compile("[A-Za-z][A-Za-z0-9]{0,62}");
  private static final Pattern NAMESPACE = Pattern.compile("[-a-z0-9]{0,63}");
  private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[^/%\\s\\p{Cc}]{1,253}");

  /** The first field that could not be part of a URL's path. */
  public Optional<String> faultyField() {
    if (apiVersion == null || !API_VERSION.matcher(apiVersion).matches()) {
      return Optional.of("apiVersion");
    }
    if (kind == null || !KIND.matcher(kind).matches()) {
      return Optional.of("kind");
    }
    if (namespace == null || !NAMESPACE.matcher(namespace).matches()) {
      return Optional.of("metadata.namespace");
    }
    return name == null || !NAME.matcher(name).matches()
        ? Optional.of("metadata.name")
        : Optional.empty();
  }

  /** Such as {@code apps/Deployment}. A core kind begins with the slash. */
  public String groupKind() {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/'))) + "/" + kind;
  }

  /** The same in every version of the kind. */
  public String identity() {
    return groupKind() + "/" + namespace + "/" + name;
  }

  public boolean isCrd() {
    return groupKind().equals("apiextensions.k8s.io/CustomResourceDefinition");
  }

  public AddonRef in(String other) {
    return new AddonRef(apiVersion, kind, other, name, once);
  }
}
