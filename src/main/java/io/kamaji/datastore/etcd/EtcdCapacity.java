package io.kamaji.datastore.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.TxnRequest;
import io.kamaji.datastore.Footprint;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoreTls;
import io.kamaji.value.HostPort;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.util.Comparator;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;

/** Whether an etcd can take an import. Filling it would stop the writes of all its tenants. */
record EtcdCapacity(StoreAccess access, EtcdMembers etcd) {
  /** What etcd stores beside each value: revisions, lengths, the prefix and a page entry. */
  static final int BYTES_A_WRITE = 150;

  private static final int LONGEST_PREFIX = 65;
  private static final String QUOTA_METRIC = "etcd_server_quota_backend_bytes ";
  private static final int MOST_METRICS = 50_000;
  private static final int TIMEOUT_MILLIS = 5000;

  /**
   * @param bumps the writes that raise the revision
   */
  Optional<String> objectionTo(Footprint footprint, long bumps) {
    // Deleted keys keep their room until etcd compacts, and no page is filled to its end.
    long needed = (footprint.bytes() + (footprint.keys() + bumps) * BYTES_A_WRITE) * 5 / 4;
    return alarm().or(() -> lackOfRoom(needed)).or(() -> tooLarge(footprint));
  }

  private Optional<String> alarm() {
    return etcd.alarms()
        .findFirst()
        .map(alarm -> "etcd takes no writes while it has the alarm " + alarm);
  }

  private Optional<String> lackOfRoom(long needed) {
    return etcd.all().stream()
        .flatMap(member -> freeBytes(member).stream())
        .min(Comparator.naturalOrder())
        .filter(free -> free < needed)
        .map(
            free ->
                "etcd has room for %d more bytes under its --quota-backend-bytes, and about %d are needed"
                    .formatted(Math.max(0, free), needed));
  }

  /** Empty for a member that does not answer, or has no quota. */
  private Optional<Long> freeBytes(EtcdMembers.Member member) {
    EtcdStatus status;
    try {
      status = new EtcdStatus(member.status());
    } catch (StoreException e) {
      return Optional.empty();
    }
    return status
        .quota()
        .or(() -> quotaInMetrics(member.address()))
        .filter(quota -> quota > 0)
        .map(quota -> quota - status.sizeInUse());
  }

  /** Before 3.6, etcd tells its quota only in its metrics. */
  Optional<Long> quotaInMetrics(HostPort address) {
    try {
      HttpsURLConnection request =
          (HttpsURLConnection)
              URI.create(address.url() + "/metrics").toURL().openConnection(Proxy.NO_PROXY);
      request.setSSLSocketFactory(StoreTls.context(access.tls().orElseThrow()).getSocketFactory());
      request.setInstanceFollowRedirects(false);
      request.setConnectTimeout(TIMEOUT_MILLIS);
      request.setReadTimeout(TIMEOUT_MILLIS);
      try (BufferedReader metrics =
          new BufferedReader(new InputStreamReader(request.getInputStream(), UTF_8))) {
        return metrics
            .lines()
            .limit(MOST_METRICS)
            .filter(line -> line.startsWith(QUOTA_METRIC))
            .findFirst()
            .map(line -> (long) Double.parseDouble(line.substring(QUOTA_METRIC.length())));
      } finally {
        request.disconnect();
      }
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** etcd does not report its limit on a request, so this tries one of the largest size. */
  private Optional<String> tooLarge(Footprint footprint) {
    ByteString key = ByteString.copyFromUtf8("kamaji/trial");
    ByteString value =
        ByteString.copyFrom(new byte[(int) footprint.largestBytes() + LONGEST_PREFIX]);
    TxnRequest trial = EtcdRequests.dryRun(key, EtcdRequests.put(key, value));
    return etcd.callUnless(EtcdMembers.REQUEST_TOO_LARGE, KVGrpc.getTxnMethod(), trial).isPresent()
        ? Optional.empty()
        : Optional.of(
            "key %s has %d bytes, which is over etcd's --max-request-bytes"
                .formatted(footprint.largestKey(), footprint.largestBytes()));
  }
}
