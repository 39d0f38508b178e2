package dev.hiptrace.it.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hiptrace.it.harness.Output;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One JVM that runs {@link Loops} under one set-up, pinned to cores, and idles between turns. */
final class Contender implements AutoCloseable {
  final String name;
  private final Path folder;
  private final Process process;
  private final BufferedReader answers;
  private final boolean traced;

  /** Known once it is closed. */
  double residentMb;

  Contender(String name, String cores) throws IOException {
    this.name = name;
    folder = Files.createTempDirectory("contender");
    ProcessBuilder builder =
        switch (name) {
          case "hiptrace" -> GpuHost.java(folder, "", Loops.class);
          case "always-on" -> GpuHost.java(folder, "preset=always-on", Loops.class);

          case "floor" -> GpuHost.java(folder, null, Loops.class, 0);
          case "callbacks" -> GpuHost.java(folder, null, Loops.class, 1);
          default -> GpuHost.java(folder, null, Loops.class);
        };
    // JVMs that unpack JCuda's library into one folder at once crash each other.
    builder.command().add(1, "-Djava.io.tmpdir=" + folder);
    traced = name.equals("hiptrace") || name.equals("always-on");
    if (name.equals("nsys")) {
      builder
          .command()
          .addAll(
              0,
              List.of(
                  System.getenv("NSYS"),
                  "profile",
                  "-t",
                  "cuda,nvtx",
                  "-s",
                  "none",
                  "--cpuctxsw=none"));
    }
    builder.command().addAll(0, List.of("taskset", "-c", cores));
    process = builder.redirectErrorStream(true).start();
    answers = process.inputReader(UTF_8);
  }

  double ask(String line) throws IOException {
    send(line);
    return answer();
  }

  private void send(String line) throws IOException {
    process.outputWriter(UTF_8).append(line).append('\n').flush();
  }

  private double answer() throws IOException {
    StringBuilder other = new StringBuilder();
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.startsWith("= ")) {
        return Double.parseDouble(line.substring(2));
      }
      other.append(line).append('\n');
    }
    throw new IOException(name + " has ended:\n" + other);
  }

  /** Ends the program, and checks that its trace has all that it did. */
  @Override
  public void close() throws IOException {
    residentMb = ask("end");
    long launches = (long) answer();
    long queries = (long) answer();
    answers.transferTo(Writer.nullWriter());
    process.onExit().join();
    if (traced) {
      checkCounts(launches, queries);
    }
    Output.of("rm", "-r", folder).succeeded();
  }

  private void checkCounts(long launches, long queries) throws IOException {
    Map<String, Long> counts = new HashMap<>(Map.of("launch", 0L, "kernel", 0L, "query", 0L));
    Trace.find(folder).getFirst().scan(record -> counts.merge(classify(record), 1L, Long::sum));
    assertThat(counts).doesNotContainKey("no path");
    assertThat(counts.get("kernel")).isEqualTo(counts.get("launch"));
    if (name.equals("hiptrace")) {
      assertThat(counts).contains(entry("launch", launches), entry("query", queries));
    } else {
      assertThat(counts.get("launch")).isBetween(launches / 200, launches / 20);
    }
  }

  private static String classify(TraceRecord record) {
    return switch (record) {
      case Lost lost -> throw new AssertionError("lost: " + lost.cause() + " " + lost.count());
      case GpuOp op when op.path().isEmpty() -> "no path";
      case GpuOp op when op.kind() == GpuOp.Kind.KERNEL -> "kernel";
      case ApiCall call when call.category() == ApiCall.Category.LAUNCH -> "launch";
      case ApiCall call
          when call.name().equals("cuCtxGetDevice")
              && !call.thread().orElseThrow().equals("main") ->
          "query";
      default -> "other";
    };
  }
}
