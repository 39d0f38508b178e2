package dev.hiptrace.replay.job;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TraceRecord;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Two bits for each correlation id: whether a call awaits an op under it, and whether one came. */
public final class LaunchLedger {
  /** Launches of one kernel or function, from one path on one thread. */
  public record Launches(
      String name, String thread, Origin origin, long count, long firstBeginNs) {}

  /**
   * The launches that never reported completion, earliest first. Unless complete, there may be
   * more.
   */
  public record Unreported(List<Launches> launches, boolean complete) {
    static final Unreported NONE = new Unreported(List.of(), true);

    public long count() {
      return launches.stream().mapToLong(Launches::count).sum();
    }

    /** From this time on, the GPU may have been doing work that the trace does not show. */
    public long firstBeginNs() {
      return launches.stream().mapToLong(Launches::firstBeginNs).min().orElse(Long.MAX_VALUE);
    }
  }

  private record Key(String name, String thread, Origin origin) {}

  private static final Key OTHERS = new Key("(others)", "(several)", Origin.UNKNOWN);
  private static final int MAX_GROUPS = 10_000;
  private static final int MAX_PAGES = 1 << 17;
  private static final int PAGE_SHIFT = 10;
  private static final int PAGE_WORDS = (1 << PAGE_SHIFT) / Long.SIZE;
  private static final int AWAITED = 0;
  private static final int ANSWERED = PAGE_WORDS;

  private final LongObjectHashMap<long[]> pages = new LongObjectHashMap<>();
  private long lastPageNumber = -1;
  private long @Nullable [] lastPage;
  private boolean full;

  void observe(ThreadRecord record) {
    if (record instanceof ApiCall call && call.awaitsOp()) {
      set(call.correlationId(), AWAITED);
    } else if (record instanceof GpuOp op) {
      set(op.correlationId().orElse(0), ANSWERED);
    }
  }

  private void set(long id, int half) {
    if (id >>> PAGE_SHIFT != lastPageNumber) {
      turnTo(id >>> PAGE_SHIFT);
    }
    if (lastPage != null) {
      lastPage[half + word(id)] |= 1L << id;
    }
  }

  private void turnTo(long pageNumber) {
    if (!full && !pages.containsKey(pageNumber)) {
      full = pages.size() == MAX_PAGES && !makeRoom();
      if (!full) {
        pages.put(pageNumber, new long[2 * PAGE_WORDS]);
      }
    }
    lastPageNumber = pageNumber;
    lastPage = pages.get(pageNumber);
  }

  /**
   * Drops the pages on which calls and ops all have their partners. If that frees little, no page
   * is added ever again: a late one would lack the ops that were passed over before it.
   */
  private boolean makeRoom() {
    pages.removeAll(
        (number, page) -> Arrays.equals(page, AWAITED, PAGE_WORDS, page, ANSWERED, page.length));
    return pages.size() <= MAX_PAGES / 4 * 3;
  }

  private static int word(long id) {
    return (int) (id / Long.SIZE) & (PAGE_WORDS - 1);
  }

  private static long unanswered(long[] page, int word) {
    return page[AWAITED + word] & ~page[ANSWERED + word];
  }

  Unreported unreported(Jvm jvm) {
    boolean any = false;
    for (var page : pages) {
      for (int word = 0; word < PAGE_WORDS; word++) {
        any |= unanswered(page.value, word) != 0;
      }
    }
    Map<Key, Launches> groups = new HashMap<>();
    if (any) {
      jvm.read(record -> collect(record, jvm.coverage().agedUntilNs(), groups));
    }
    pages.release();
    if (full) {
      jvm.coverage()
          .noteLimit(
              "There were too many launches to match with their ops: idle time is not counted, and unreported launches may be missing.");
    }
    Comparator<Launches> earliest = Comparator.comparingLong(Launches::firstBeginNs);
    return new Unreported(groups.values().stream().sorted(earliest).toList(), !full);
  }

  /** An older launch may have outlived its op, which another thread wrote. */
  private void collect(TraceRecord record, long agedUntilNs, Map<Key, Launches> groups) {
    if (!(record instanceof ApiCall call && call.awaitsOp() && call.beginNs() > agedUntilNs)) {
      return;
    }
    long id = call.correlationId();
    long[] page = pages.get(id >>> PAGE_SHIFT);
    if (page != null && (unanswered(page, word(id)) & (1L << id)) != 0) {
      String name = call.kernel().map(KernelNames::demangle).orElse(call.name());
      Key own = new Key(name, Records.threadName(call), Origin.ofCall(call));
      Key key = groups.size() < MAX_GROUPS || groups.containsKey(own) ? own : OTHERS;
      groups.merge(
          key,
          new Launches(key.name, key.thread, key.origin, 1, call.beginNs()),
          (a, b) ->
              new Launches(
                  a.name,
                  a.thread,
                  a.origin,
                  a.count + 1,
                  Math.min(a.firstBeginNs, b.firstBeginNs)));
    }
  }
}
