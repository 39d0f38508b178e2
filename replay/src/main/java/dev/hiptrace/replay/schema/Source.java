package dev.hiptrace.replay.schema;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.PathTexts;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.Trace;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The process that rows come from. One thread at a time may use it. */
public final class Source {
  final Trace trace;
  final long number;
  final Attribution attribution;
  private final long shiftNs;
  private final UnaryOperator<String> demangler;
  private final PathTexts<String> innermostFrames;
  private final PathTexts<List<String>> frames =
      new PathTexts<>(path -> path.frames().stream().map(Frame::toString).toList());

  Source(
      Trace trace,
      int number,
      long shiftNs,
      UnaryOperator<String> demangler,
      Attribution attribution) {
    this.demangler = demangler;
    this.trace = trace;
    this.number = number;
    this.shiftNs = shiftNs;
    this.attribution = attribution;
    innermostFrames =
        new PathTexts<>(
            path -> {
              List<Frame> outsideJdk = attribution.withoutJdk(path);
              return outsideJdk.get(outsideJdk.size() - 1).toString();
            });
  }

  public static Source of(Jvm jvm) {
    return new Source(
        jvm.trace(), jvm.number(), jvm.align(0), KernelNames::demangle, jvm.attribution());
  }

  /** The record's begin on the job's clock, if it has one. */
  public @Nullable Long beginNs(TimedRecord record) {
    return Records.isTimed(record) ? align(record.beginNs()) : null;
  }

  public @Nullable Long endNs(TimedRecord record) {
    return Records.isTimed(record) ? align(Records.endNs(record)) : null;
  }

  /** The innermost frame outside the JDK, which is where a sample found its thread. */
  public String innermost(JavaPath path) {
    return innermostFrames.of(path);
  }

  long align(long timeNs) {
    return timeNs + shiftNs;
  }

  String demangle(String symbol) {
    return demangler.apply(symbol);
  }

  /** An op with no name is called after its kind. */
  String nameOf(GpuOp op) {
    return op.name().map(demangler).orElseGet(() -> Text.words(op.kind()));
  }

  List<String> frames(JavaPath path) {
    return frames.of(path);
  }
}
