package dev.hiptrace.replay.job;

import static java.util.stream.Collectors.toMap;

import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.PcSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRecord;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Readings of a record that every analysis must agree on. */
public final class Records {
  public static final int OUT_OF_MEMORY = 2;

  /** Over a hundred days; sums of a few such values cannot overflow. */
  private static final long MAX_DURATION_NS = 1L << 53;

  private static final Map<Direction, String> COPY_NAMES =
      Stream.of(Direction.values()).collect(toMap(way -> way, way -> "copy " + Text.words(way)));

  private Records() {}

  /** Whether the runtime gave the record a time at all. */
  public static boolean isTimed(TimedRecord record) {
    return record.beginNs() > 0;
  }

  /** Zero if a timestamp is missing, or the end lies before the begin. */
  public static long durationNs(TimedRecord record) {
    // Even a damaged record's end must not overflow, or it would lie before its begin.
    long maxNs = Math.min(MAX_DURATION_NS, Long.MAX_VALUE - record.beginNs());
    return isTimed(record) ? Math.max(0, Math.min(record.endNs() - record.beginNs(), maxNs)) : 0;
  }

  /** Never before the begin, even if damage has put that at the end of time. */
  public static long endNs(TimedRecord record) {
    return Math.max(record.beginNs(), record.beginNs() + durationNs(record));
  }

  /** A barrier only waits. */
  public static boolean isWork(GpuOp op) {
    return op.kind() != GpuOp.Kind.BARRIER;
  }

  /** Whether the op's time is GPU time. A copy from host to host holds up only its stream. */
  public static boolean occupiesGpu(GpuOp op) {
    return isWork(op) && op.direction().orElse(null) != Direction.HOST_TO_HOST;
  }

  public static boolean succeeded(ApiCall call) {
    return call.result().orElse(0) == 0;
  }

  /** HIP and both of CUDA's APIs have one code for it. A last-error query only repeats it. */
  public static boolean ranOutOfMemory(ApiCall call) {
    return call.result().orElse(0) == OUT_OF_MEMORY
        && call.category() != ApiCall.Category.LAST_ERROR;
  }

  /** A small number for the record's path within its trace, to index arrays; zero for none. */
  public static int pathIndex(ThreadRecord record) {
    return record.path().isPresent() ? (int) record.scopeId().orElseThrow() : 0;
  }

  /** The bytes that a copy moved. */
  public static long copiedBytes(GpuOp op) {
    return op.kind() == GpuOp.Kind.COPY ? op.bytes().orElse(0) : 0;
  }

  /** A kernel's demangled name, or else what the op does, as in {@code copy host to device}. */
  public static String opName(GpuOp op) {
    return op.kind() == GpuOp.Kind.KERNEL
        ? KernelNames.of(op)
        : op.direction().map(COPY_NAMES::get).orElseGet(() -> Text.words(op.kind()));
  }

  /** The kernel that an op ran, a call launched or a sample hit, as the runtime spells it. */
  static Optional<String> kernelOf(ThreadRecord record) {
    if (record instanceof ApiCall call) {
      return call.kernel();
    }
    if (record instanceof GpuOp op) {
      return op.kind() == GpuOp.Kind.KERNEL ? op.name() : Optional.empty();
    }
    return record instanceof PcSample sample ? sample.kernel() : Optional.empty();
  }

  public static String threadName(ThreadRecord record) {
    return record.thread().orElse("unknown thread");
  }

  public static String streamName(GpuOp op) {
    if (op.stream().isEmpty()) {
      return "unknown stream";
    }
    if (op.streamOwner().isPresent()) {
      return "default stream of thread " + op.streamOwner().getAsLong();
    }
    long stream = op.stream().getAsLong();
    return stream == 0 ? "default stream" : "stream 0x" + Long.toHexString(stream);
  }

  /** The ordinal is -1 where it is not known. */
  public static String deviceName(int ordinal) {
    return ordinal < 0 ? "GPU ?" : "GPU " + ordinal;
  }

  public static String pauseName(JvmPause pause) {
    String cause =
        switch (pause.cause()) {
          case GC -> "GC pause";
          case SAFEPOINT -> "safepoint";
          case MONITOR -> "lock wait";
        };
    return cause + pause.detail().map(detail -> " (" + detail + ")").orElse("");
  }
}
