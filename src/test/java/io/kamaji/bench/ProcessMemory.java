package io.kamaji.bench;

import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.e2e.support.LocalCluster;

/** A process's resident size now and at its highest so far. */
record ProcessMemory(int residentMib, int peakMib) {
  /** Takes the text of {@code /proc/PID/status}. */
  static ProcessMemory parse(String status) {
    return new ProcessMemory(mib(status, "VmRSS:"), mib(status, "VmHWM:"));
  }

  static ProcessMemory of(Pod pod, String container) {
    return parse(statusOf(pod, container));
  }

  /** The memory that the pod shares with no other, which leaves out the pages of its programs. */
  static int privateMibOf(Pod pod) {
    return pod.getSpec().getContainers().stream()
        .mapToInt(container -> privateMibOf(pod, container.getName()))
        .sum();
  }

  static int privateMibOf(Pod pod, String container) {
    return mib(statusOf(pod, container), "RssAnon:");
  }

  private static String statusOf(Pod pod, String container) {
    return LocalCluster.onNode("cat")
        .run("/proc/" + LocalCluster.pidOf(pod, container) + "/status");
  }

  @Override
  public String toString() {
    return "%d MiB resident, %d MiB at the peak".formatted(residentMib, peakMib);
  }

  private static int mib(String status, String field) {
    String line = status.lines().filter(each -> each.startsWith(field)).findAny().orElseThrow();
    return Integer.parseInt(line.replaceAll("\\D", "")) / 1024;
  }
}
