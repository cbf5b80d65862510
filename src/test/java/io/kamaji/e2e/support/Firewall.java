package io.kamaji.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One nftables rule inside a node of the local cluster, until it is closed. */
public record Firewall(Command nft) implements AutoCloseable {
  private static final String TABLE = "journey";
  private static final Pattern COUNTER = Pattern.compile("counter packets (\\d+)");

  /** Loses packets between two pods of the management cluster, so that calls hang. */
  public static Firewall dropping(Pod from, Pod to) {
    return on(
        "mgmt",
        "forward",
        "ip saddr %s ip daddr %s counter drop"
            .formatted(from.getStatus().getPodIP(), to.getStatus().getPodIP()));
  }

  /** Refuses a port to everyone but the worker's own pods. */
  public static Firewall closing(String worker, int port) {
    return on(worker, "input", "iifname eth0 tcp dport " + port + " counter reject with tcp reset");
  }

  public long packetsStopped() {
    Matcher counter = COUNTER.matcher(nft.run("list", "table", "ip", TABLE));
    assertThat(counter.find()).as("the rule is in place").isTrue();
    return Long.parseLong(counter.group(1));
  }

  @Override
  public void close() {
    nft.run("delete", "table", "ip", TABLE);
  }

  private static Firewall on(String node, String hook, String rule) {
    Command nft = LocalCluster.script("enter").with(node, "nft");
    nft.run(
        "table ip %s { chain rules { type filter hook %s priority -10; %s; }; }"
            .formatted(TABLE, hook, rule));
    return new Firewall(nft);
  }
}
