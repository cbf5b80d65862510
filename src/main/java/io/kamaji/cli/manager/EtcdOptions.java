package io.kamaji.cli.manager;

import static java.util.Objects.requireNonNull;

import io.kamaji.config.Settings;
import io.kamaji.config.Settings.KeptSecrets;
import io.kamaji.model.condition.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The flags with which the chart describes its etcd. */
final class EtcdOptions {
  private static final Set<String> ROLES = Set.of("ca", "server", "peer", "client");

  @Option(
      names = "--bundled-etcd",
      defaultValue = "",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "NAME",
      description =
          "The StatefulSet of an etcd whose certificates, auth and members the operator keeps.")
  String name;

  @Option(
      names = "--bundled-etcd-replicas",
      defaultValue = "3",
      paramLabel = "N",
      description = "Its members.")
  int replicas;

  @Option(
      names = "--bundled-etcd-cluster-domain",
      defaultValue = "cluster.local",
      paramLabel = "DOMAIN",
      description = "The management cluster's DNS domain.")
  String domain;

  @Option(
      names = "--bundled-etcd-client-port",
      defaultValue = "2379",
      paramLabel = "PORT",
      description = "Its client port.")
  int port;

  @Option(
      names = "--bundled-etcd-peer-port",
      defaultValue = "2380",
      paramLabel = "PORT",
      description = "Its peer port.")
  int peerPort;

  @Option(
      names = "--bundled-etcd-layout",
      defaultValue = "own",
      paramLabel = "LAYOUT",
      description = "own; or, for an etcd from Kamaji's chart, cert-manager or self-signed.")
  String layout;

  @Option(
      names = "--bundled-etcd-secret",
      showDefaultValue = Visibility.NEVER,
      paramLabel = "ROLE=NAME",
      description = "For such an etcd, the Secret of each of ca, server, peer and client.")
  Map<String, String> secrets = new HashMap<>();

  Optional<Settings.BundledEtcd> settings(CommandLine command) {
    if (replicas < 1) {
      throw new ParameterException(command, "--bundled-etcd-replicas must be at least 1");
    }
    Optional<KeptSecrets> kept =
        switch (layout) {
          case "own" -> Optional.empty();
          case "cert-manager" -> Optional.of(kept(KeptSecrets.Layout.CERT_MANAGER, command));
          case "self-signed" -> Optional.of(kept(KeptSecrets.Layout.SELF_SIGNED, command));
          default ->
              throw new ParameterException(
                  command, "--bundled-etcd-layout must be own, cert-manager or self-signed");
        };
    if (kept.isEmpty() && !secrets.isEmpty()) {
      throw new ParameterException(command, "--bundled-etcd-secret needs --bundled-etcd-layout");
    }
    return Text.given(name)
        .map(given -> new Settings.BundledEtcd(given, replicas, domain, port, peerPort, kept));
  }

  private KeptSecrets kept(KeptSecrets.Layout kind, CommandLine command) {
    if (!secrets.keySet().equals(ROLES) || secrets.containsValue("")) {
      throw new ParameterException(
          command, "--bundled-etcd-secret must name each of ca, server, peer and client");
    }
    return new KeptSecrets(kind, secret("ca"), secret("server"), secret("peer"), secret("client"));
  }

  private String secret(String role) {
    return requireNonNull(secrets.get(role));
  }
}
