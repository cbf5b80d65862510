package io.kamaji.controller.etcd;

import io.kamaji.config.Settings;
import io.kamaji.pki.Profile;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The names of the chart's etcd, and what its certificates must say. */
record EtcdProfiles(Settings.BundledEtcd etcd, String namespace) {

  List<String> pods() {
    return IntStream.range(0, etcd.replicas())
        .mapToObj(index -> etcd.name() + "-" + index)
        .toList();
  }

  List<String> members() {
    return pods().stream().map(this::hostOf).toList();
  }

  HostPort endpoint(String pod) {
    return new HostPort(hostOf(pod), etcd.clientPort());
  }

  String peerUrl(String pod) {
    return new HostPort(hostOf(pod), etcd.peerPort()).url();
  }

  Profile server() {
    return serverAndClient(
        "etcd",
        Stream.of(members(), etcd.clientHosts(namespace), List.of("localhost", "127.0.0.1"))
            .flatMap(List::stream)
            .toList());
  }

  Profile peer() {
    return serverAndClient("etcd-peer", members());
  }

  Profile root() {
    return Profile.client("root");
  }

  Profile rootWhileForming() {
    return new Profile(
        "root",
        List.of(),
        Profile.Usage.CLIENT,
        List.of(EtcdFormation.ADMITTED_HOST),
        Profile.YEAR);
  }

  private String hostOf(String pod) {
    return pod + "." + etcd.memberDomain(namespace);
  }

  private static Profile serverAndClient(String commonName, List<String> hosts) {
    return new Profile(commonName, List.of(), Profile.Usage.BOTH, hosts, Profile.YEAR);
  }
}
