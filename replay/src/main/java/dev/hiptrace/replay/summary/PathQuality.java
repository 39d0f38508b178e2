package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;

/** Adds up how much work has an exact path, an inferred one, or none. */
final class PathQuality {
  private long exact;
  private long inferred;
  private long missing;
  private long exactNs;
  private long inferredNs;
  private long missingNs;
  private long workerNs;
  private long inferredCaptureNs;
  private long severalThreadsNs;

  void add(ThreadRecord record, Origin origin, long durationNs) {
    if (!Attribution.isWork(record)) {
      return;
    }
    if (origin.path() == null) {
      missing++;
    } else if (record.pathExact()) {
      exact++;
    } else {
      inferred++;
    }
    if (record instanceof GpuOp op && Records.occupiesGpu(op)) {
      addTime(op, origin, durationNs);
    }
  }

  /** By the path that the op's caller is taken from. */
  private void addTime(GpuOp op, Origin origin, long gpuNs) {
    if (origin.capturePath() != null) {
      exactNs += op.capturePathExact() ? gpuNs : 0;
      inferredNs += op.capturePathExact() ? 0 : gpuNs;
      inferredCaptureNs += op.capturePathExact() ? 0 : gpuNs;
    } else if (origin.path() == null) {
      missingNs += gpuNs;
      severalThreadsNs += op.severalThreadsWaited() ? gpuNs : 0;
    } else if (op.pathExact()) {
      exactNs += gpuNs;
    } else {
      inferredNs += gpuNs;
      workerNs += origin.isWorker() ? gpuNs : 0;
    }
  }

  Summary.Paths paths() {
    return new Summary.Paths(
        exact,
        inferred,
        missing,
        exactNs,
        inferredNs,
        missingNs,
        workerNs,
        inferredCaptureNs,
        severalThreadsNs);
  }
}
