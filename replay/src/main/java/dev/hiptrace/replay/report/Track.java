package dev.hiptrace.replay.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A value over time. To bound its size, short steps that lie close together are merged. */
final class Track {
  enum Unit {
    /** Merged steps keep their peak. In the other units they keep their mean. */
    BYTES,
    BYTES_PER_SECOND,
    PER_MILLE
  }

  private static final int MAX_STEPS = 16_000;

  private record Step(long beginNs, long endNs, long coveredNs, double value) {}

  private final Unit unit;
  private List<Step> steps = new ArrayList<>();
  private long resolutionNs;

  Track(Unit unit) {
    this.unit = unit;
  }

  Unit unit() {
    return unit;
  }

  void add(long beginNs, long endNs, double value) {
    append(new Step(beginNs, endNs, endNs - beginNs, value));
    if (steps.size() > MAX_STEPS) {
      thin(MAX_STEPS / 2);
    }
  }

  private void append(Step step) {
    int last = steps.size() - 1;
    if (last >= 0 && merges(steps.get(last), step)) {
      steps.set(last, merged(steps.get(last), step));
    } else {
      steps.add(step);
    }
  }

  private boolean merges(Step one, Step next) {
    return next.coveredNs < resolutionNs
        && Math.floorDiv(one.beginNs, resolutionNs) == Math.floorDiv(next.beginNs, resolutionNs);
  }

  private Step merged(Step one, Step next) {
    long coveredNs = one.coveredNs + next.coveredNs;
    double weight = coveredNs == 0 ? 0 : (double) next.coveredNs / (double) coveredNs;
    return new Step(
        Math.min(one.beginNs, next.beginNs),
        Math.max(one.endNs, next.endNs),
        coveredNs,
        unit == Unit.BYTES
            ? Math.max(one.value, next.value)
            : one.value + weight * (next.value - one.value));
  }

  private void thin(int maxSteps) {
    steps.sort(Comparator.comparingLong(Step::beginNs));
    while (steps.size() > maxSteps && resolutionNs < Long.MAX_VALUE / 2) {
      resolutionNs = Math.max(1000, 2 * resolutionNs);
      List<Step> before = steps;
      steps = new ArrayList<>();
      before.forEach(this::append);
    }
  }

  /** Three numbers for each step: the time since the last one began, its duration and its value. */
  List<Long> numbers(int maxSteps) {
    thin(maxSteps);
    List<Long> numbers = new ArrayList<>();
    long lastNs = 0;
    for (Step step : steps) {
      numbers.add(step.beginNs - lastNs);
      numbers.add(step.endNs - step.beginNs);
      numbers.add(Math.round(step.value));
      lastNs = step.beginNs;
    }
    return numbers;
  }
}
