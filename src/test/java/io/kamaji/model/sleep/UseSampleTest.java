package io.kamaji.model.sleep;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.value.MetricSeries;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UseSampleTest {
  private static final String DISPATCHED = "apiserver_flowcontrol_dispatched_requests_total";
  private static final String START =
      DISPATCHED
          + "{flow_schema=\"exempt\",priority_level=\"exempt\"} 1e+06\n"
          + "process_start_time_seconds 5\n";

  @ParameterizedTest
  @CsvSource({
    "global-default, false, true",
    "exempt, true, true",
    "a-schema-of-the-tenants-own, false, true",
    "kube-system-service-accounts, false, true",
    "service-accounts, false, true",
    "service-accounts, true, false",
    "probes, false, false",
    "system-nodes, true, false",
    "system-leader-election, false, false",
    "kamaji-background, false, false"
  })
  void aRequestCountsByItsFlowSchema(String schema, boolean hasNodes, boolean isUse) {
    String request = DISPATCHED + "{flow_schema=\"" + schema + "\",priority_level=\"a\"} 1";

    assertThat(sample(START + request, 0, hasNodes).showsNoUseSince(sample(START, 0, hasNodes)))
        .isNotEqualTo(isUse);
  }

  @Test
  void theServersCallsToItselfAndOursAreTakenOutOfTheExempt() {
    String later =
        START.replace("1e+06", "1.000005e+06")
            + """
            rest_client_requests_total{code="200",host="[::1]:6443",method="GET"} 3
            rest_client_requests_total{code="<error>",host="[::1]:6443",method="GET"} 7
            rest_client_requests_total{code="200",host="webhook.example:443",method="POST"} 9
            """;

    assertThat(sample(later, 2, false).showsNoUseSince(sample(START, 0, false))).isTrue();
    assertThat(sample(later, 1, false).showsNoUseSince(sample(START, 0, false))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "exec, CONNECT, true",
    "portforward, CONNECT, true",
    "log, GET, true",
    "'', WATCH, false"
  })
  void anOpenSessionIsUseThoughNoCounterRises(String subresource, String verb, boolean isUse) {
    UseSample open =
        sample(
            START
                + "apiserver_longrunning_requests{resource=\"pods\",subresource=\"%s\",verb=\"%s\"} 1"
                    .formatted(subresource, verb),
            0,
            true);

    assertThat(open.showsNoUseSince(open)).isNotEqualTo(isUse);
  }

  @Test
  void aRestartedServerProvesNothing() {
    assertThat(
            sample(START.replace("seconds 5", "seconds 6"), 0, false)
                .showsNoUseSince(sample(START, 0, false)))
        .isFalse();
  }

  @Test
  void aServerThatCountsNoRequestsGivesNoSample() {
    assertThat(UseSample.of(List.of(series("process_start_time_seconds 5")), 0, false, 6443))
        .isEmpty();
  }

  private static UseSample sample(String metrics, long ownRequests, boolean hasNodes) {
    return UseSample.of(List.of(series(metrics)), ownRequests, hasNodes, 6443).orElseThrow();
  }

  private static List<MetricSeries> series(String metrics) {
    return metrics.lines().map(line -> MetricSeries.parse(line).orElseThrow()).toList();
  }
}
