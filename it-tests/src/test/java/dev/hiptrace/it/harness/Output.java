package dev.hiptrace.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;

/** What a process that has ended wrote and returned. */
public record Output(int exitCode, String stdout, String stderr) {
  /** Runs a command to its end. */
  public static Output of(Object... command) {
    return new Running(new ProcessBuilder(Stream.of(command).map(Object::toString).toList()))
        .await();
  }

  public Output succeeded() {
    assertThat(exitCode).as("exit code, after:%n%s%s", stdout, stderr).isZero();
    return this;
  }

  /** The agent's lines on stderr. */
  public List<String> agentLines() {
    return stderr.lines().filter(line -> line.startsWith("hiptrace: ")).toList();
  }
}
