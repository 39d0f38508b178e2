package dev.hiptrace.replay.report;

import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.text.KernelLabels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A finished timeline, as {@code model.js} reads it. */
record Drawing(
    long resolutionNs,
    boolean labelsFull,
    List<DrawnLane> lanes,
    List<Labels.Label> labels,
    Stacks.Tree stacks,
    List<Details.Entry> details,
    List<Fact> facts) {

  /**
   * Each slice is five numbers, of which the first three are the time since the last one began, its
   * duration and its label.
   *
   * @param continues whether the lane is of the same thread as the one before it
   * @param records the other two numbers are the detail, and an op's wait since its launch
   * @param blocks the other two numbers are the records in the block, and their total time
   */
  record DrawnLane(
      String name,
      LaneKind kind,
      int process,
      @Nullable Integer device,
      boolean continues,
      List<Long> records,
      List<Long> blocks) {}

  static Drawing of(Timeline timeline, List<Jvm> jvms, KernelLabels kernels) {
    List<Lane> lanes = timeline.finish().stream().sorted(order(timeline)).toList();
    Map<Lane, Integer> indexes = new HashMap<>();
    lanes.forEach(lane -> indexes.put(lane, indexes.size()));
    Details details =
        new Details(kernels, (jvm, thread) -> indexes.get(timeline.callsOf(jvm, thread)));
    // Links lead to the pinned records, so their details come before the room runs out.
    for (Lane lane : lanes) {
      lane.slices().stream()
          .filter(slice -> slice.pins > 0)
          .forEach(slice -> details.indexOf(lane.key.jvm(), slice.detail));
    }
    // A gap that is not pinned is a short one, and so gets only what room is left.
    for (Lane lane : lanes) {
      lane.slices().stream()
          .filter(slice -> slice.count == 1 && lane.key.kind() != LaneKind.IDLE)
          .forEach(slice -> details.indexOf(lane.key.jvm(), slice.detail));
    }
    List<DrawnLane> drawn = new ArrayList<>();
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      Lane.Key key = lane.key;
      drawn.add(
          new DrawnLane(
              Page.name(nameOf(lane, timeline)),
              key.kind(),
              jvms.indexOf(key.jvm()),
              key.device() < 0 ? null : key.device(),
              i > 0 && isOneThread(lanes.get(i - 1).key, key),
              numbers(lane, false, details),
              numbers(lane, true, details)));
    }
    Stacks stacks = new Stacks();
    List<Labels.Label> labels = timeline.labels().list(jvms, kernels, stacks);
    return new Drawing(
        timeline.resolutionNs(),
        timeline.labels().isFull(),
        drawn,
        labels,
        stacks.tree(),
        details.entries(),
        details.facts());
  }

  /** A process has its own lanes, each GPU's, those of threads that call a GPU, and the rest. */
  private static Comparator<Lane> order(Timeline timeline) {
    return Comparator.comparing(
        lane -> lane.key,
        Comparator.<Lane.Key>comparingInt(key -> key.jvm().number())
            .thenComparingInt(key -> key.kind().isOfThread() ? 2 : key.kind().isOfGpu() ? 1 : 0)
            .thenComparing(
                key -> key.kind().isOfThread() && timeline.callsOf(key.jvm(), key.id()) == null)
            .thenComparingInt(Lane.Key::device)
            // Threads that are not Java's have negative ids, and come last.
            .thenComparing(key -> key.kind().isOfThread() ? key.id() : 0, Long::compareUnsigned)
            .thenComparing(Lane.Key::kind)
            .thenComparingLong(Lane.Key::id));
  }

  private static boolean isOneThread(Lane.Key one, Lane.Key other) {
    return one.kind().isOfThread() && one.jvm().equals(other.jvm()) && one.id() == other.id();
  }

  /** A range that began before its thread first used a GPU may lack the thread's name. */
  private static String nameOf(Lane lane, Timeline timeline) {
    Lane calls = requireNonNullElse(timeline.callsOf(lane.key.jvm(), lane.key.id()), lane);
    return lane.key.kind().isOfThread() && isOneThread(calls.key, lane.key)
        ? calls.name
        : lane.name;
  }

  private static List<Long> numbers(Lane lane, boolean blocks, Details details) {
    LongStream.Builder numbers = LongStream.builder();
    long lastNs = 0;
    for (Slice slice : lane.slices()) {
      if ((slice.count > 1) == blocks) {
        numbers.add(slice.beginNs - lastNs).add(slice.endNs - slice.beginNs).add(slice.label.index);
        if (blocks) {
          numbers.add(slice.count).add(slice.totalNs);
        } else {
          numbers.add(details.indexOf(lane.key.jvm(), slice.detail)).add(slice.waitNs);
        }
        lastNs = slice.beginNs;
      }
    }
    return numbers.build().boxed().toList();
  }
}
