package dev.hiptrace.replay.job;

import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Notice;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import dev.hiptrace.trace.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What a trace shows and what it cannot: its windows, losses and notices. */
public final class Coverage {
  public static final String SIMULATED =
      "The GPUs were simulated: times say nothing about a real GPU.";

  /** A time in which tracing was on, on the trace's own clock. */
  public record Span(long beginNs, long endNs) {}

  /** The agent opens the first window this soon after the trace, unless told to wait. */
  private static final long START_UP_NS = 10_000_000;

  private static final int MAX_WINDOWS = 200_000;

  /** These losses can lie anywhere in the trace; the others only shorten it. */
  private static final Set<Lost.Cause> HOLES =
      EnumSet.of(Lost.Cause.BUFFER_FULL, Lost.Cause.DROPPED_BY_RUNTIME, Lost.Cause.DAMAGED);

  private final Trace trace;
  private final NavigableMap<Long, Span> windows = new TreeMap<>();
  private final List<Lost> losses = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private final Set<String> limitsReached = new LinkedHashSet<>();
  private boolean exactLifetimes = true;
  private long windowCount;
  private long onNs;
  private long agedUntilNs = Long.MIN_VALUE;

  Coverage(Trace trace) {
    this.trace = trace;
  }

  void observe(TraceRecord record) {
    if (record instanceof Window window) {
      add(new Span(window.beginNs(), Records.endNs(window)));
    } else if (record instanceof Lost lost) {
      losses.add(lost);
      agedUntilNs = lost.untilNs().orElse(agedUntilNs);
    } else if (record instanceof Notice notice) {
      notices.add(notice.text());
    }
  }

  private void add(Span window) {
    windowCount++;
    onNs += window.endNs - window.beginNs;
    windows.put(window.beginNs, window);
    if (windows.size() > MAX_WINDOWS) {
      windows.pollFirstEntry();
      noteLimit(
          "Only the last "
              + Units.count(MAX_WINDOWS, "window")
              + " are listed, and have their idle time counted.");
    }
  }

  /** Adds a caveat, once: a table was full, and this is what the figures lack for that. */
  public void noteLimit(String caveat) {
    limitsReached.add(caveat);
  }

  /** Some creations or releases of resources were dropped, or taken out of order. */
  public void noteInexactLifetimes() {
    exactLifetimes = false;
  }

  boolean hasExactLifetimes() {
    return exactLifetimes;
  }

  /** Whether the agent waited after each launch. */
  public boolean syncsLaunches() {
    return isSet("syncLaunches");
  }

  boolean isAttached() {
    return isSet("attached");
  }

  public boolean hasAgedOut() {
    return agedUntilNs != Long.MIN_VALUE;
  }

  /**
   * Up to this time, {@code maxSize} has deleted some threads' records and left others'. What is
   * absent from then, such as an op or a free, may have happened all the same.
   */
  public long agedUntilNs() {
    return agedUntilNs;
  }

  public List<Span> windows() {
    return List.copyOf(windows.values());
  }

  public List<Lost> losses() {
    return Collections.unmodifiableList(losses);
  }

  public List<String> notices() {
    return Collections.unmodifiableList(notices);
  }

  /** Whether tracing was on for all of this time. */
  public boolean wasOn(long beginNs, long endNs) {
    Map.Entry<Long, Span> window = windows.floorEntry(beginNs);
    return window != null && endNs <= window.getValue().endNs;
  }

  /** The shortest time between two windows. */
  public long shortestPauseNs() {
    List<Span> spans = windows();
    return IntStream.range(1, spans.size())
        .mapToLong(i -> spans.get(i).beginNs - spans.get(i - 1).endNs)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  public boolean recordsOps() {
    return hasDomain("ops") && !onlyAnnotates();
  }

  public boolean recordsCalls() {
    return hasDomain("api") && !onlyAnnotates();
  }

  private boolean onlyAnnotates() {
    return "annotate".equals(trace.process().get("mode"));
  }

  /** Whether, while tracing was on, all calls were recorded. */
  public boolean hasAllCalls() {
    return recordsCalls() && isWhole();
  }

  /** Whether, while tracing was on, all ops that the runtime reported were recorded. */
  public boolean hasAllOps() {
    return recordsOps() && isWhole();
  }

  /** Whether every call from this time until tracing last stopped, or until now, is there. */
  public boolean hasAllCallsFrom(long timeNs) {
    return hasAllCalls()
        && !windows.isEmpty()
        && timeNs >= windows.lastKey()
        && timeNs > agedUntilNs;
  }

  /** Whether every call between these times is there. */
  public boolean hasAllCallsBetween(long beginNs, long endNs) {
    // A call that began in the last window may end after it.
    return (hasAllCallsFrom(beginNs) && isOnAtEnd())
        || (hasAllCalls() && beginNs > agedUntilNs && wasOn(beginNs, endNs));
  }

  /** Whether every call from this time until the process's orderly end is in the trace. */
  public boolean hasAllCallsSince(long timeNs) {
    return hasAllCallsFrom(timeNs) && lastsUntilExit();
  }

  /** Whether tracing was on when the JVM exited in an orderly way. */
  public boolean lastsUntilExit() {
    return trace.state() == Trace.State.FINISHED
        && !hasLost(Lost.Cause.CUT_SHORT)
        && isSet("tracedToExit");
  }

  /** Why the trace does not show an orderly exit, as part of a sentence. */
  public Optional<String> whyNoExit() {
    if (windows.isEmpty()) {
      return Optional.of("tracing was never on");
    }
    return switch (trace.state()) {
      case RUNNING -> Optional.of("the process is still running");
      case DIED -> Optional.of("the process died");
      case FINISHED -> lastsUntilExit() ? Optional.empty() : Optional.of(whyFinishedEarly());
    };
  }

  private String whyFinishedEarly() {
    // 'attach stop' leaves such a trace, and so did an exit before the agent noted it.
    return lastOnNs() >= trace.endNs() && !hasLost(Lost.Cause.CUT_SHORT)
        ? "the trace does not record the JVM's exit"
        : "tracing ended before the JVM exited";
  }

  /** Whether tracing was on when the process exited or died, or is on now. */
  public boolean isOnAtEnd() {
    return trace.state() == Trace.State.FINISHED
        ? lastsUntilExit()
        : !hasLost(Lost.Cause.CUT_SHORT) && wasOn(trace.endNs(), trace.endNs());
  }

  /** Whether the process can have made no call before tracing was first on. */
  public boolean isOnFromStart() {
    return !hasLost(Lost.Cause.BEFORE_HOOK) && opensAtOnce();
  }

  /** Like {@link #wasOn}, for times that may lie before the trace's start or after its end. */
  public boolean isOnBetween(long fromNs, long toNs) {
    // The last window closes at exit, and the trace goes on while the agent waits for ops.
    long endNs = Math.min(toNs, isSet("tracedToExit") ? lastOnNs() : trace.endNs());
    return wasOn(Math.max(fromNs, opensAtOnce() ? firstOnNs() : trace.startNs()), endNs);
  }

  private boolean opensAtOnce() {
    return !windows.isEmpty() && windows.firstKey() - trace.startNs() < START_UP_NS;
  }

  /** When tracing was first on, or the trace's start if it never was. */
  public long firstOnNs() {
    return windows.isEmpty() ? trace.startNs() : windows.firstKey();
  }

  /** When tracing was last on, or the trace's start if it never was. */
  public long lastOnNs() {
    return windows.isEmpty() ? trace.startNs() : windows.lastEntry().getValue().endNs;
  }

  public boolean hasLost(Lost.Cause cause) {
    return losses.stream().anyMatch(lost -> lost.cause() == cause);
  }

  private boolean isSet(String property) {
    return "true".equals(trace.process().get(property));
  }

  private boolean isWhole() {
    return !trace.process().containsKey("api")
        && !isSet("threadsPaused")
        && losses.stream().noneMatch(lost -> HOLES.contains(lost.cause()));
  }

  private boolean hasDomain(String domain) {
    return trace
        .process()
        .getOrDefault("domains", domain)
        .toLowerCase(Locale.ROOT)
        .contains(domain);
  }

  /** All but the losses themselves, which a job adds up. */
  List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    switch (trace.state()) {
      case DIED -> caveats.add("The process died: it was killed, crashed or halted.");
      case RUNNING -> caveats.add("The process is still running.");
      case FINISHED -> {}
    }
    if (hasAgedOut()) {
      caveats.add(
          "Idle time, leaks and unreported launches count only from %s on; peak memory may be off."
              .formatted(Units.time(Math.max(0, agedUntilNs - trace.startNs()))));
    }
    long wholeNs = trace.endNs() - trace.startNs();
    if (!isOnBetween(Long.MIN_VALUE, Long.MAX_VALUE)) {
      caveats.add(
          "Tracing was on for %s of %s, in %s."
              .formatted(
                  Units.time(onNs), Units.time(wholeNs), Units.count(windowCount, "window")));
    }
    if (!hasDomain("api") || !hasDomain("ops")) {
      caveats.add("Recording was narrowed by domains=" + trace.process().get("domains") + ".");
    }
    if (trace.process().containsKey("api")) {
      caveats.add("Recording was narrowed by api=" + trace.process().get("api") + ".");
    }
    if (isSet("threadsPaused")) {
      caveats.add("Some threads were paused while others were traced.");
    }
    caveats.addAll(limitsReached);
    caveats.addAll(NoticeLines.of(notices));
    return caveats;
  }

  public static String describe(Lost lost) {
    return describe(List.of(lost));
  }

  /** The losses all have one cause. */
  public static String describe(List<Lost> losses) {
    String why =
        switch (losses.get(0).cause()) {
          case BUFFER_FULL ->
              "they came faster than they could be written; overflow=wait keeps all";
          case NEVER_REPORTED -> "the work had not been reported as finished when the JVM exited";
          case DROPPED_BY_RUNTIME -> "the GPU runtime dropped them";
          case BEFORE_HOOK -> "the GPU runtime was in use before the agent could hook it";
          case CUT_SHORT -> "tracing ended before the application did";
          case AGED_OUT -> "the oldest were deleted to stay within maxSize";
          case DAMAGED -> "the trace's files are damaged";
        };
    long known = losses.stream().mapToLong(lost -> lost.count().orElse(0)).sum();
    String count = Units.count(known, "record");
    if (losses.stream().anyMatch(lost -> lost.count().isEmpty())) {
      count = known == 0 ? "an unknown number of records" : "more than " + count;
    } else if (losses.size() > 1) {
      boolean alike = losses.stream().map(Lost::count).distinct().count() == 1;
      count = alike ? Units.count(known / losses.size(), "record") + " each" : count + " in all";
    }
    return "Lost " + count + ": " + why + ".";
  }
}
