package dev.hiptrace.spark;

import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the ordinary reader finds in one trace. */
record Contents(Trace.State state, long pid, List<GpuOp> ops, List<Lost.Cause> losses) {
  static Contents of(Path folder) throws IOException {
    Trace trace = Trace.find(folder).getFirst();
    Contents contents =
        new Contents(trace.state(), trace.pid(), new ArrayList<>(), new ArrayList<>());
    trace.read(
        record -> {
          if (record instanceof GpuOp op) {
            contents.ops.add(op);
          } else if (record instanceof Lost lost) {
            contents.losses.add(lost.cause());
          }
        });
    return contents;
  }
}
