package dev.hiptrace.replay.measure;

import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** GPU time by Java path and op, for flame graphs. */
public final class GpuStacks {
  /** Further stacks are counted with no path. */
  private static final int MAX_STACKS = 300_000;

  private record Key(@Nullable JavaPath path, String leaf) {}

  public interface Visitor {
    void visit(@Nullable JavaPath path, String leaf, long gpuNs);
  }

  private final Map<Key, long[]> stacks = new LinkedHashMap<>();

  public void add(GpuOp op) {
    if (Records.occupiesGpu(op)) {
      Key key = new Key(op.path().orElse(null), Records.opName(op));
      boolean fits = stacks.size() < MAX_STACKS || stacks.containsKey(key);
      stacks.computeIfAbsent(fits ? key : new Key(null, key.leaf), unused -> new long[1])[0] +=
          Records.durationNs(op);
    }
  }

  public void forEach(Visitor visitor) {
    stacks.forEach((key, gpuNs) -> visitor.visit(key.path, key.leaf, gpuNs[0]));
  }
}
