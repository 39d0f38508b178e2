package dev.hiptrace.it.harness;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Notice;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One process's output, and all the records of its trace. */
public record Recorded(Output output, Trace trace, List<TraceRecord> records) {
  public static Recorded of(Output output, Path out) {
    try {
      assertThat(out).as("the trace folder, after:%n%s", output).exists();
      List<Trace> traces = Trace.find(out);
      assertThat(traces).hasSize(1);
      List<TraceRecord> records = new ArrayList<>();
      traces.getFirst().read(records::add);
      return new Recorded(output, traces.getFirst(), records);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public <T> List<T> all(Class<T> type) {
    return records.stream().filter(type::isInstance).map(type::cast).toList();
  }

  public List<ApiCall> calls() {
    return all(ApiCall.class);
  }

  public List<ApiCall> calls(String name) {
    return calls().stream().filter(call -> call.name().equals(name)).toList();
  }

  public List<GpuOp> ops(GpuOp.Kind kind) {
    return all(GpuOp.class).stream().filter(op -> op.kind() == kind).toList();
  }

  public List<GpuOp> kernels() {
    return ops(GpuOp.Kind.KERNEL);
  }

  /** Automatic ranges may be named without their package. */
  public List<TimedRange> ranges(String name) {
    return all(TimedRange.class).stream()
        .filter(range -> range.name().equals(name) || range.name().endsWith("." + name))
        .toList();
  }

  /** The application's own, in the order in which they ended. */
  public List<TimedRange> ownRanges() {
    return all(TimedRange.class).stream().filter(range -> !range.automatic()).toList();
  }

  public List<String> notices() {
    return all(Notice.class).stream().map(Notice::text).toList();
  }

  /** Each as its cause and, where that is known, its count. */
  public List<String> losses() {
    return all(Lost.class).stream()
        .map(
            lost -> lost.cause() + (lost.count().isPresent() ? " " + lost.count().getAsLong() : ""))
        .toList();
  }

  /** Outermost first; empty if there is no path. */
  public static List<Frame> frames(ThreadRecord record) {
    return record.path().map(JavaPath::frames).orElse(List.of());
  }

  public static Map<String, Object> arguments(ApiCall call) {
    return call.arguments().stream()
        .collect(toMap(ApiCall.Argument::name, ApiCall.Argument::value));
  }

  public static boolean encloses(TimedRecord outer, TimedRecord inner) {
    return outer.beginNs() <= inner.beginNs() && inner.endNs() <= outer.endNs();
  }
}
