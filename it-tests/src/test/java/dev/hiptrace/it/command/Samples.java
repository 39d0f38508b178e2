package dev.hiptrace.it.command;

import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.StoredTrace;
import dev.hiptrace.trace.TraceBuilder;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.RecordKind;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;

/** A job of traces that between them have every record, and every field that is optional. */
final class Samples {
  static final String MANGLED =
      "_ZN2at6native29vectorized_elementwise_kernelILi4ENS0_11FillFunctorIfEESt5arrayIPcLm1EEEEviT0_T1_.kd";

  /** As c++filt gives it. */
  static final String DEMANGLED =
      "void at::native::vectorized_elementwise_kernel<4, at::native::FillFunctor<float>,"
          + " std::array<char*, 1ul> >(int, at::native::FillFunctor<float>, std::array<char*, 1ul>)";

  private Samples() {}

  /**
   * Writes the traces {@code stored}, {@code made}, {@code faster} and {@code slower} into the
   * folder, and returns it.
   */
  static Path job(Path folder) throws IOException {
    StoredTrace.unpack(1, folder.resolve("stored"));
    try (TraceBuilder trace = new TraceBuilder(folder.resolve("made"), 42)) {
      trace.status(StatusWord.START_NS, 1000);
      trace.status(StatusWord.WINDOW_BEGIN_NS, 1000);
      trace.status(StatusWord.LAST_SEEN_NS, 9000);
      trace.status(StatusWord.LOST_NEVER_REPORTED, 1);
      trace.properties(DefinitionKind.PROCESS, "tracedToExit", "true");
      trace.define(DefinitionKind.NOTICE, 0, 0, "a notice");
      work(trace);
      others(trace);
    }
    oneKernel(folder.resolve("faster"), 43, 1000);
    oneKernel(folder.resolve("slower"), 44, 2000);
    return folder;
  }

  private static void oneKernel(Path folder, long pid, long durationNs) throws IOException {
    try (TraceBuilder trace = new TraceBuilder(folder, pid)) {
      trace.status(StatusWord.START_NS, 1000);
      long[] kernel = fields(trace, "gemm");
      kernel[Field.DURATION_NS] = durationNs;
      trace.add(RecordKind.OP, kernel);
    }
  }

  /** A leak, a launch that never reports, and a kernel. */
  private static void work(TraceBuilder trace) {
    long[] allocation = fields(trace, "");
    allocation[Field.CALL_ARGUMENTS] = 0x7000;
    allocation[Field.CALL_ARGUMENTS + 1] = 4096;
    trace.call(trace.signature("hipMalloc allocate *handle:ptr size:size"), allocation);

    long[] launch = fields(trace, MANGLED);
    launch[Field.CORRELATION_ID] = 2;
    launch[Field.FLAGS] |= Flag.AWAITS_OP.bit();
    trace.call(trace.signature("hipModuleLaunchKernel launch"), launch);

    long[] kernel = fields(trace, MANGLED);
    kernel[Field.OP_KIND] = GpuOp.Kind.KERNEL.ordinal();
    trace.add(RecordKind.OP, kernel);
  }

  private static void others(TraceBuilder trace) {
    long[] range = fields(trace, "step");
    range[Field.RANGE_GROUP] = trace.name("server");
    trace.add(RecordKind.RANGE, range);
    trace.add(RecordKind.MARK, fields(trace, "here"));

    long[] pause = fields(trace, "java.lang.Object");
    pause[Field.PAUSE_CAUSE] = JvmPause.Cause.MONITOR.ordinal();
    trace.add(RecordKind.JVM_PAUSE, pause);

    long[] sample = fields(trace, MANGLED);
    sample[Field.SAMPLE_STALL_REASON] = trace.name("barrier");
    sample[Field.SAMPLE_COUNT] = 3;
    trace.add(RecordKind.PC_SAMPLE, sample);
  }

  private static long[] fields(TraceBuilder trace, String name) {
    long[] fields = trace.fields(2000, 3000, trace.path("app.Main.main:3"));
    fields[Field.NAME] = name.isEmpty() ? 0 : trace.name(name);
    fields[Field.RANGES] = trace.ranges("request");
    return fields;
  }
}
