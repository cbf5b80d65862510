package io.kamaji.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A process that the tests started. Its log stays in {@code target/it-logs}. */
public final class Daemon implements AutoCloseable {
  private static final Queue<Daemon> STARTED = new ConcurrentLinkedQueue<>();

  private final Path log;
  private final Process process;

  /** The environment is only what is given, so that no proxy or cluster of the machine is used. */
  public Daemon(String name, List<String> command, Map<String, String> environment) {
    // Suites run side by side, and each counts its names from 1.
    Path folder = Path.of("target", "it-logs", Long.toString(ProcessHandle.current().pid()));
    Path logs = TestHost.unchecked(() -> Files.createDirectories(folder));
    log = logs.resolve(TestHost.uniqueName(name) + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    process = TestHost.unchecked(builder::start);
    STARTED.add(this);
  }

  static void killAll() {
    STARTED.forEach(Daemon::close);
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  public String log() {
    return TestHost.read(log);
  }

  public void awaitUntil(Callable<Boolean> condition) {
    Eventually.patiently()
        .alias("the process that writes " + log)
        .failFast(this::requireAlive)
        .ignoreExceptions()
        .until(condition);
  }

  public void requireAlive() {
    assertThat(process.isAlive()).withFailMessage(() -> "it has ended:\n" + log()).isTrue();
  }

  public int awaitExit() {
    Eventually.patiently()
        .alias("the end of the process that writes " + log)
        .until(() -> !process.isAlive());
    return process.exitValue();
  }

  public void signal(String name) {
    CommandResult.of(List.of("/bin/sh", "-c", "kill -" + name + " " + process.pid()), "").text();
  }

  /** Asks it to stop, as a kubelet does, and waits until it has. */
  public void stop() {
    process.destroy();
    awaitExit();
  }

  @Override
  public void close() {
    TestHost.kill(process);
  }
}
