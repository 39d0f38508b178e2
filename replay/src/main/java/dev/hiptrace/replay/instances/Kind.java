package dev.hiptrace.replay.instances;

import dev.hiptrace.replay.measure.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;

/** Instances that can be compared: their times, and a few to stand for the usual one. */
final class Kind {
  private static final int EXAMPLES = 15;

  final String name;
  final Durations times;
  private final List<Instance> examples = new ArrayList<>();
  private long count;

  Kind(String name, Durations.Budget budget) {
    this.name = name;
    times = new Durations(budget);
  }

  /** Every instance has the same chance to end up among the examples. */
  void add(Instance instance, Random random) {
    times.add(instance.durationNs());
    if (count++ < EXAMPLES) {
      examples.add(instance);
      return;
    }
    long slot = random.nextLong(count);
    if (slot < EXAMPLES) {
      examples.set((int) slot, instance);
    }
  }

  /** The lower of two in the middle, and zero of none. */
  static <T> long median(List<T> items, ToLongFunction<T> ns) {
    return items.stream().mapToLong(ns).sorted().skip((items.size() - 1) / 2).findFirst().orElse(0);
  }

  long count() {
    return count;
  }

  List<Instance> examples() {
    return examples;
  }
}
