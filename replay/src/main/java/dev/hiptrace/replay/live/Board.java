package dev.hiptrace.replay.live;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.trace.Trace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Reads a job's traces as they grow, and those of JVMs that join it. */
final class Board implements Closeable {
  private static final long SEARCH_INTERVAL_NS = 1_000_000_000;

  private final Job job;
  private final Arrivals arrivals;
  private final long intervalNs;
  private final LongSupplier clock;
  private final List<Watched> watched = new ArrayList<>();

  /** All that is kept of a JVM that has ended. */
  private final List<Standing> ended = new ArrayList<>();

  private Ranking costsOfEnded = new Ranking();
  private long nextInterval = Long.MAX_VALUE;
  private long searchedAtNs;

  /** With an interval of zero, only totals are kept. */
  Board(Job job, List<Path> folders, long intervalNs, LongSupplier clock) throws IOException {
    this.job = job;
    this.intervalNs = intervalNs;
    this.clock = clock;
    arrivals = new Arrivals(job, folders);
    searchedAtNs = clock.getAsLong();
  }

  /** Reads what the traces hold now. */
  void catchUp() throws IOException {
    for (Jvm jvm : List.copyOf(job.jvms())) {
      watch(jvm, jvm.trace().state() == Trace.State.RUNNING);
    }
  }

  private void watch(Jvm jvm, boolean isNews) throws IOException {
    Watched one = new Watched(jvm, Math.max(1, intervalNs), clock);
    watched.add(one);
    if (intervalNs > 0 && isNews) {
      if (nextInterval == Long.MAX_VALUE) {
        nextInterval = Math.max(one.dueInterval(), one.intervals().numberAt(jvm.trace().startNs()));
      }
      one.intervals().keepFrom(nextInterval);
    }
    one.poll();
    retire();
  }

  void poll() throws IOException {
    for (Watched one : watched) {
      one.poll();
    }
    retire();
    if (!isRunning() || clock.getAsLong() - searchedAtNs >= SEARCH_INTERVAL_NS) {
      searchedAtNs = clock.getAsLong();
      for (Jvm jvm : arrivals.find()) {
        watch(jvm, true);
      }
    }
  }

  /** Lets go of the JVMs that have ended, once their last interval has been shown. */
  private void retire() {
    for (Watched one : List.copyOf(watched)) {
      if (!one.isRunning() && one.intervals().first() > one.dueInterval()) {
        ended.add(one.standing());
        one.total().addCostsTo(costsOfEnded);
        watched.remove(one);
      }
    }
  }

  boolean isRunning() {
    return watched.stream().anyMatch(Watched::isRunning);
  }

  /** The next interval, if it is due. A reader that is far behind skips some. */
  Optional<Picture> nextInterval() {
    retire();
    boolean anyRuns = isRunning();
    Optional<Watched> leader =
        watched.stream()
            .filter(one -> one.isRunning() || !anyRuns)
            .max(Comparator.comparingLong(Watched::dueInterval));
    if (leader.isEmpty()) {
      return Optional.empty();
    }
    long due = leader.get().dueInterval();
    long number = Math.max(nextInterval, due - Intervals.MAX_OPEN);
    for (Watched one : watched) {
      number = Math.max(number, one.intervals().first());
    }
    if (number > due) {
      return Optional.empty();
    }
    nextInterval = number + 1;
    // A silent JVM's intervals go on from its last sign of life, however long ago that was.
    Instant begin =
        leader.get().isSilent()
            ? Instant.now().minusNanos(intervalNs)
            : Instant.EPOCH.plusNanos(number * intervalNs);
    Ranking ranking = new Ranking();
    List<Standing> standings = new ArrayList<>();
    for (Watched one : watched) {
      standings.add(one.closeInterval(number, ranking));
    }
    return Optional.of(new Picture(job, begin, standings, ranking));
  }

  Picture totals() {
    Ranking ranking = new Ranking();
    costsOfEnded.addTo(ranking);
    List<Standing> standings = new ArrayList<>(ended);
    for (Watched one : watched) {
      standings.add(one.standing());
      one.total().addCostsTo(ranking);
    }
    return new Picture(job, null, standings, ranking);
  }

  /** Later totals rank only what is read from now on. */
  void forgetCosts() {
    costsOfEnded = new Ranking();
    watched.forEach(one -> one.total().forgetCosts());
  }

  @Override
  public void close() throws IOException {
    for (Watched one : watched) {
      one.close();
    }
  }
}
