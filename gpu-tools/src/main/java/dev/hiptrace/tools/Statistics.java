package dev.hiptrace.tools;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/** A summary of timings. The deviation is that of the population, so one timing has 0. */
record Statistics(
    double averageMicros,
    double minimumMicros,
    double maximumMicros,
    double standardDeviationMicros) {

  static Statistics of(double... micros) {
    DoubleSummaryStatistics all = Arrays.stream(micros).summaryStatistics();
    double squares = Arrays.stream(micros).map(time -> Math.pow(time - all.getAverage(), 2)).sum();
    return new Statistics(
        all.getAverage(), all.getMin(), all.getMax(), Math.sqrt(squares / micros.length));
  }
}
