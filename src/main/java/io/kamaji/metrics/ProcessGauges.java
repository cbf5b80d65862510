package io.kamaji.metrics;

import io.kamaji.config.Build;
import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The build, and the process's CPU and memory under the names that Go programs give them. */
final class ProcessGauges extends Collector {
  private static final Path STATUS = Path.of("/proc/self/status");

  @Override
  public List<MetricFamilySamples> collect() {
    Build build = Build.CURRENT;
    List<MetricFamilySamples> families = new ArrayList<>();
    List<String> labels = List.of("version", "commit", "dirty", "repo", "build_time");
    List<String> values =
        List.of(build.version(), build.commit(), build.dirty(), Build.PROJECT, build.time());
    families.add(
        new GaugeMetricFamily("kamaji_build_info", "The running build.", labels)
            .addMetric(values, 1));
    ProcessHandle.current()
        .info()
        .totalCpuDuration()
        .map(cpu -> cpu.toMillis() / 1000.0)
        .map(used -> new CounterMetricFamily("process_cpu_seconds_total", "CPU time used.", used))
        .ifPresent(families::add);
    residentKibibytes()
        .map(size -> size * 1024.0)
        .map(
            size ->
                new GaugeMetricFamily("process_resident_memory_bytes", "Resident memory.", size))
        .ifPresent(families::add);
    return families;
  }

  private static Optional<Long> residentKibibytes() {
    try (Stream<String> lines = Files.lines(STATUS)) {
      return lines
          .filter(line -> line.startsWith("VmRSS:"))
          .map(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .findFirst();
    } catch (IOException e) {
      // Only Linux has the file.
      return Optional.empty();
    }
  }
}
