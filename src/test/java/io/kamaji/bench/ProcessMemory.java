package io.kamaji.bench;

/** A process's resident size now and at its highest so far. */
record ProcessMemory(int residentMib, int peakMib) {
  /** Takes the text of {@code /proc/PID/status}. */
  static ProcessMemory parse(String status) {
    return new ProcessMemory(mib(status, "VmRSS:"), mib(status, "VmHWM:"));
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
