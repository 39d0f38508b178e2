package dev.hiptrace.replay.measure;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.GpuOp;
import java.util.LinkedHashMap;
import java.util.Map;

/** GPU time by origin and op, for flame graphs. */
public final class GpuStacks {
  /** Further stacks are counted with no path. */
  private static final int MAX_STACKS = 300_000;

  private record Key(Attribution attribution, Origin origin, String leaf) {}

  public interface Visitor {
    void visit(Attribution attribution, Origin origin, String leaf, long gpuNs);
  }

  private final Map<Key, long[]> stacks = new LinkedHashMap<>();

  public void add(Jvm jvm, GpuOp op) {
    if (Records.occupiesGpu(op)) {
      Attribution attribution = jvm.attribution();
      Key key = new Key(attribution, attribution.originOf(op), Records.opName(op));
      boolean fits = stacks.size() < MAX_STACKS || stacks.containsKey(key);
      stacks
              .computeIfAbsent(
                  fits ? key : new Key(attribution, Origin.UNKNOWN, key.leaf),
                  unused -> new long[1])[0] +=
          Records.durationNs(op);
    }
  }

  public void forEach(Visitor visitor) {
    stacks.forEach((key, gpuNs) -> visitor.visit(key.attribution, key.origin, key.leaf, gpuNs[0]));
  }
}
