package dev.hiptrace.replay.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.measure.GpuStacks;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.Lost;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line for each stack: frames and then the op, with semicolons between, and GPU time in ns. */
final class CollapsedExport {
  private CollapsedExport() {}

  static void write(Job job, Path file) throws IOException {
    try (Writer out =
        new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(file), UTF_8))) {
      for (Jvm jvm : job.jvms()) {
        List<String> roots = new ArrayList<>();
        if (jvm.trace().simulated()) {
          roots.add("[simulated GPUs]");
        }
        if (job.jvms().size() > 1) {
          roots.add("[process " + jvm.label() + "]");
        }
        GpuStacks stacks = new GpuStacks();
        jvm.read(
            record -> {
              if (record instanceof GpuOp op) {
                stacks.add(op);
              }
            });
        stacks.forEach((path, leaf, gpuNs) -> line(out, stack(roots, path, leaf), gpuNs));
        // The format has no comments, but a stack with no weight changes no graph.
        for (Lost lost : jvm.coverage().losses()) {
          line(
              out,
              Stream.concat(roots.stream(), Stream.of("[" + Coverage.describe(lost) + "]")),
              0);
        }
      }
    }
  }

  private static Stream<String> stack(List<String> roots, @Nullable JavaPath path, String leaf) {
    Stream<String> frames =
        path == null ? Stream.of(Attribution.NO_PATH) : path.frames().stream().map(Frame::toString);
    return Stream.concat(Stream.concat(roots.stream(), frames), Stream.of(leaf));
  }

  private static void line(Writer out, Stream<String> stack, long gpuNs) {
    try {
      out.write(
          stack.map(frame -> Text.printable(frame).replace(';', ',')).collect(joining(";"))
              + " "
              + gpuNs
              + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
