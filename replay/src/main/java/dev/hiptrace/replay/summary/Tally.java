package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;

/** A {@link Summary.Cost} that is still being added up. */
final class Tally {
  private long gpuNs;
  private long ops;
  private long callNs;
  private long calls;
  private long bytes;
  private long inferredOps;

  void add(ThreadRecord record, long durationNs) {
    if (record instanceof GpuOp op) {
      gpuNs += Records.occupiesGpu(op) ? durationNs : 0;
      ops++;
      bytes += Records.copiedBytes(op);
      inferredOps += op.pathExact() ? 0 : 1;
    } else {
      callNs += durationNs;
      calls++;
    }
  }

  void add(Tally other) {
    gpuNs += other.gpuNs;
    ops += other.ops;
    callNs += other.callNs;
    calls += other.calls;
    bytes += other.bytes;
    inferredOps += other.inferredOps;
  }

  long inferredOps() {
    return inferredOps;
  }

  Summary.Cost cost() {
    return new Summary.Cost(gpuNs, ops, callNs, calls, bytes);
  }
}
