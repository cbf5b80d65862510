package io.kamaji.controller.etcd;

import io.kamaji.config.Settings;
import io.kamaji.pki.Profile;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the certificates of the chart's etcd must say. */
record EtcdProfiles(Settings.BundledEtcd etcd, String namespace) {

  List<String> members() {
    String service = inCluster(etcd.name());
    return IntStream.range(0, etcd.replicas())
        .mapToObj(index -> etcd.name() + "-" + index + "." + service)
        .toList();
  }

  /** The names under which a DataStore reaches it. */
  List<String> serviceHosts() {
    String client = etcd.name() + "-client";
    return Stream.concat(
            members().stream(), Stream.of(client + "." + namespace + ".svc", inCluster(client)))
        .toList();
  }

  /** How many of the names are those of members. */
  int membersAmong(Stream<String> hosts) {
    Pattern member =
        Pattern.compile(
            Pattern.quote(etcd.name()) + "-[0-9]+\\." + Pattern.quote(etcd.name()) + "\\..*");
    return (int) hosts.filter(member.asMatchPredicate()).count();
  }

  EtcdProfiles withMembers(int count) {
    return new EtcdProfiles(
        new Settings.BundledEtcd(
            etcd.name(), count, etcd.clusterDomain(), etcd.clientPort(), etcd.kept()),
        namespace);
  }

  Profile server() {
    return serverAndClient(
        "etcd",
        Stream.concat(serviceHosts().stream(), Stream.of("localhost", "127.0.0.1")).toList());
  }

  Profile peer() {
    return serverAndClient("etcd-peer", members());
  }

  Profile root() {
    return Profile.client("root");
  }

  private String inCluster(String service) {
    return service + "." + namespace + ".svc." + etcd.clusterDomain();
  }

  private static Profile serverAndClient(String commonName, List<String> hosts) {
    return new Profile(commonName, List.of(), Profile.Usage.BOTH, hosts, Profile.YEAR);
  }
}
