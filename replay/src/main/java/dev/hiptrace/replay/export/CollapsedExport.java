package dev.hiptrace.replay.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.idle.IdleStack;
import dev.hiptrace.replay.idle.IdleTime;
import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.measure.GpuStacks;
import dev.hiptrace.replay.text.KernelLabels;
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
  private interface Lines {
    void add(Origin origin, String leaf, long ns);
  }

  private interface Source {
    void read(Jvm jvm, Lines lines);
  }

  private static final class GpuTime implements Source {
    private final Job job;
    private @Nullable KernelLabels labels;

    GpuTime(Job job, boolean fullNames) {
      this.job = job;
      labels = fullNames ? KernelLabels.IN_FULL : null;
    }

    @Override
    public void read(Jvm jvm, Lines lines) {
      GpuStacks stacks = new GpuStacks();
      jvm.readSelected(
          record -> {
            if (record instanceof GpuOp op) {
              stacks.add(jvm, op);
            }
          });
      KernelLabels known = labels == null ? job.kernelLabels() : labels;
      labels = known;
      stacks.forEach(
          (attribution, origin, leaf, gpuNs) -> lines.add(origin, known.of(leaf), gpuNs));
    }
  }

  private CollapsedExport() {}

  static void write(Job job, Path file, boolean fullNames) throws IOException {
    // A short name must differ from those of every JVM, and one JVM's stacks fill the table.
    if (!fullNames && job.jvms().size() > 1) {
      job.jvms().forEach(jvm -> jvm.read(unused -> {}));
    }
    write(job, file, new GpuTime(job, fullNames));
  }

  /** The GPUs' idle time instead, under the stacks that it went to and what they were doing. */
  static void writeIdle(Job job, Path file) throws IOException {
    write(
        job,
        file,
        (jvm, lines) -> {
          for (IdleStack stack : IdleTime.of(jvm).stacks()) {
            lines.add(stack.origin(), "[" + stack.activity() + "]", stack.ns());
          }
        });
  }

  private static void write(Job job, Path file, Source source) throws IOException {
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
        source.read(
            jvm,
            (origin, leaf, ns) -> {
              List<String> stack = new ArrayList<>(roots);
              stack.addAll(origin.stack(JavaPath::frames, Frame::toString, note -> note));
              stack.add(leaf);
              line(out, stack.stream(), ns);
            });
        // The format has no comments, but a stack with no weight changes no graph.
        for (Lost lost : jvm.coverage().losses()) {
          line(
              out,
              Stream.concat(roots.stream(), Stream.of("[" + Coverage.describe(lost) + "]")),
              0);
        }
      }
      job.filter().caveat().ifPresent(caveat -> line(out, Stream.of("[" + caveat + "]"), 0));
    }
  }

  private static void line(Writer out, Stream<String> stack, long ns) {
    try {
      out.write(
          stack.map(frame -> Text.printable(frame).replace(';', ',')).collect(joining(";"))
              + " "
              + ns
              + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
