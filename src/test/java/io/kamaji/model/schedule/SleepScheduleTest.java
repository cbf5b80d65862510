package io.kamaji.model.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.tenant.Sleep;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.InvalidField;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SleepScheduleTest {
  private static final SleepSchedule WEEKDAYS =
      SleepSchedule.of(new Sleep.Schedule("0 20 * * 1-5", "0 7 * * 1-5", "Europe/Berlin"));

  @ParameterizedTest
  @CsvSource({
    "2030-01-02T18:59:59Z, false, 2030-01-02T19:00:00Z",
    "2030-01-02T19:00:00Z, true, 2030-01-03T06:00:00Z",
    // Summer time begins on this Sunday.
    "2030-03-31T12:00:00Z, true, 2030-04-01T05:00:00Z"
  })
  void itFollowsItsTimeZone(Instant now, boolean sleeps, Instant next) {
    assertThat(WEEKDAYS.last(now).orElseThrow().sleeps()).isEqualTo(sleeps);
    assertThat(WEEKDAYS.next(now)).contains(next);
  }

  @Test
  void wakingWinsATie() {
    SleepSchedule hourly = SleepSchedule.of(new Sleep.Schedule("@hourly", "@daily", null));

    assertThat(hourly.last(Instant.parse("2030-01-02T00:30:00Z")).orElseThrow().sleeps()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {sleep: {afterIdle: "30"}} | spec.sleep.afterIdle
          {sleep: {afterIdle: 9s}} | spec.sleep.afterIdle
          {sleep: {schedule: {sleep: nightly, wake: "@daily"}}} | spec.sleep.schedule.sleep
          {sleep: {schedule: {sleep: "@daily", wake: "0 0 31 2 *"}}} | spec.sleep.schedule.wake
          {sleep: {schedule: {sleep: "@daily", wake: "@daily"}}} | spec.sleep.schedule.wake
          {sleep: {schedule: {sleep: "@daily", wake: "@weekly", timeZone: Berlin}}} | spec.sleep.schedule.timeZone
          {sleep: {}, kubernetes: {version: v1.28.4}} | needs Kubernetes 1.29
          {sleep: {}, controlPlane: {service: {headless: true}}, networkProfile: {address: 192.0.2.1}} | headless Service
          """)
  void whatCannotWorkIsRefusedByName(String spec, String message) {
    assertThatThrownBy(() -> Manifests.tenant("spec: " + spec))
        .isInstanceOf(InvalidField.class)
        .hasMessageContaining(message);
  }
}
