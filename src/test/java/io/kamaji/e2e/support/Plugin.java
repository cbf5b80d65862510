package io.kamaji.e2e.support;

import io.kamaji.it.support.OperatorProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** {@code kubectl kamaji}, found by kubectl on the PATH as a user's is. */
public final class Plugin {
  private static final Path FOLDER = install();

  private Plugin() {}

  public static Command kubectl() {
    return environment().with("kubectl");
  }

  /** Takes more variables, and then a program to run with them. */
  public static Command environment() {
    return Command.of(Path.of("/usr/bin/env"))
        .with(
            "PATH=" + FOLDER + ":" + LocalCluster.TOOLS + ":/usr/bin:/bin",
            "KUBECONFIG=" + LocalCluster.STATE.resolve("admin.conf"));
  }

  public static Command in(TenantNamespace namespace) {
    return kubectl().with("kamaji", "-n", namespace.name());
  }

  /** Creates the Secret "key", and gives the flag that names it. */
  public static String archiveKey(TenantNamespace namespace) {
    namespace
        .kubectl()
        .apply(
            "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key:"
                + " a0123456789abcdef0123456789abcdef}}");
    return "--key-secret=key";
  }

  public static void addProgram(String name, String script) {
    write(FOLDER.resolve(name), script);
  }

  private static Path install() {
    try {
      Path folder = Files.createTempDirectory(LocalCluster.scratch(), "plugin");
      write(
          folder.resolve("kubectl-kamaji"),
          OperatorProcess.executable().stream()
              .map(word -> "'" + word + "'")
              .collect(Collectors.joining(" ", "#!/bin/sh\nexec ", " \"$@\"\n")));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(Path file, String script) {
    try {
      Files.setPosixFilePermissions(
          Files.writeString(file, script),
          java.nio.file.attribute.PosixFilePermissions.fromString("rwx------"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
