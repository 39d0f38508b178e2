package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.measure.Occupancy;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.GpuOp;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The times of one kernel's launches, the shape of the longest, and what differs among them. */
final class KernelRuns {
  /** Registers are zero where they are not known. */
  private record Shape(
      GpuOp.Dimensions grid,
      GpuOp.Dimensions block,
      long registers,
      long sharedBytes,
      @Nullable Double occupancy) {}

  /** Named as the fields of {@link Summary.Launch}. */
  enum Aspect {
    GRID,
    BLOCK,
    REGISTERS,
    SHARED_BYTES,
    OCCUPANCY
  }

  private final Durations times;
  private final Set<Aspect> differing = EnumSet.noneOf(Aspect.class);
  private @Nullable Shape longest;
  private long longestNs;

  KernelRuns(Durations.Budget budget) {
    times = new Durations(budget);
  }

  void add(GpuOp op, long durationNs, Occupancy occupancy) {
    times.add(durationNs);
    if (longest != null && hasShape(op, longest)) {
      longestNs = Math.max(longestNs, durationNs);
    } else if (op.grid().isPresent() && op.block().isPresent()) {
      add(
          new Shape(
              op.grid().get(),
              op.block().get(),
              op.registers().orElse(0),
              op.sharedBytes().orElse(0),
              occupancy.of(op).map(Occupancy.Fit::theoretical).orElse(null)),
          durationNs);
    }
  }

  private static boolean hasShape(GpuOp op, Shape shape) {
    return shape.grid.equals(op.grid().orElse(null))
        && shape.block.equals(op.block().orElse(null))
        && shape.registers == op.registers().orElse(0)
        && shape.sharedBytes == op.sharedBytes().orElse(0);
  }

  private void add(Shape shape, long durationNs) {
    if (longest != null) {
      note(Aspect.GRID, shape.grid, longest.grid);
      note(Aspect.BLOCK, shape.block, longest.block);
      note(Aspect.REGISTERS, shape.registers, longest.registers);
      note(Aspect.SHARED_BYTES, shape.sharedBytes, longest.sharedBytes);
      note(Aspect.OCCUPANCY, shape.occupancy, longest.occupancy);
    }
    if (longest == null || durationNs > longestNs) {
      longest = shape;
      longestNs = durationNs;
    }
  }

  private void note(Aspect aspect, @Nullable Object one, @Nullable Object other) {
    if (!Objects.equals(one, other)) {
      differing.add(aspect);
    }
  }

  /** Takes over all of another's launches, and returns this. */
  KernelRuns absorb(KernelRuns other) {
    times.absorb(other.times);
    differing.addAll(other.differing);
    if (other.longest != null) {
      add(other.longest, other.longestNs);
    }
    return this;
  }

  long totalNs() {
    return times.totalNs();
  }

  Durations.Statistics statistics() {
    return times.statistics();
  }

  Summary.@Nullable Launch launch() {
    return longest == null
        ? null
        : new Summary.Launch(
            sizes(longest.grid),
            sizes(longest.block),
            longest.registers == 0 ? null : longest.registers,
            longest.sharedBytes,
            longest.occupancy,
            differing.stream().map(Text::lowerCamel).toList());
  }

  private static List<Long> sizes(GpuOp.Dimensions size) {
    return List.of(size.x(), size.y(), size.z());
  }
}
