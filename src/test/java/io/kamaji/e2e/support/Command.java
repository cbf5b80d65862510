package io.kamaji.e2e.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program with its first arguments. The journeys drive the product as a user does, by tools. */
public record Command(List<String> words) {

  public static Command of(Path program) {
    return new Command(List.of(program.toString()));
  }

  public Command with(String... more) {
    return new Command(Stream.concat(words.stream(), Stream.of(more)).toList());
  }

  /** Returns the output of a run that must succeed. */
  public String run(String... arguments) {
    return attempt(arguments).output();
  }

  public Result attempt(String... arguments) {
    return with(arguments).feed("");
  }

  public Result feed(String input) {
    try {
      Path in = LocalCluster.scratchFile(input);
      Path out = LocalCluster.scratchFile("");
      Path err = LocalCluster.scratchFile("");
      Process process =
          new ProcessBuilder(words)
              .redirectInput(in.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile())
              .start();
      try {
        if (!process.waitFor(10, TimeUnit.MINUTES)) {
          throw new AssertionError(words + " did not end");
        }
        return new Result(words, process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        process.destroyForcibly();
        for (Path file : List.of(in, out, err)) {
          Files.delete(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Failures quote standard error only, because standard output may hold keys. */
  public record Result(List<String> words, int status, String stdout, String stderr) {

    public String output() {
      if (status != 0) {
        throw new AssertionError(words + " ended with status " + status + ": " + stderr);
      }
      return stdout;
    }

    /** Returns the complaint of a run that must fail. */
    public String refusal() {
      if (status == 0) {
        throw new AssertionError(words + " should have failed");
      }
      return stderr;
    }
  }
}
