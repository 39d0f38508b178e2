package dev.hiptrace.replay.live;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job in one interval, or since it began.
 *
 * @param begin of the interval; null for totals
 */
record Picture(Job job, @Nullable Instant begin, List<Standing> standings, Ranking ranking) {
  /** Where not all processes can be shown, these matter most. */
  List<Standing> livingAndNewestFirst() {
    return standings.stream()
        .sorted(
            Comparator.<Standing, Boolean>comparing(one -> one.state().hasEnded())
                .thenComparingInt(one -> -one.jvm().number()))
        .toList();
  }

  /** What holds for all figures. */
  List<String> caveats() {
    List<String> caveats = new ArrayList<>(job.scope());
    if (job.simulated()) {
      caveats.add(Coverage.SIMULATED);
    }
    Stream.of("domains", "api")
        .flatMap(
            option ->
                standings.stream()
                    .filter(one -> isNarrowedBy(option, one))
                    .map(one -> option + "=" + one.jvm().trace().process().get(option)))
        .distinct()
        .forEach(option -> caveats.add("Recording was narrowed by " + option + "."));
    return caveats;
  }

  private static boolean isNarrowedBy(String option, Standing standing) {
    Coverage coverage = standing.jvm().coverage();
    return standing.jvm().trace().process().containsKey(option)
        && (option.equals("api") || !coverage.recordsCalls() || !coverage.recordsOps());
  }
}
