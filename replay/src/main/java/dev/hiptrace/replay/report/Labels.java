package dev.hiptrace.replay.report;

import dev.hiptrace.replay.idle.IdleStack;
import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.text.KernelLabels;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The distinct things in the timeline, each a name at a stack, with their totals. Searches and
 * links work on these, so a few records of each are pinned: no block hides them.
 */
final class Labels {
  /** For each kind of lane. As many again are kept by their name alone. */
  private static final int MAX_WITH_STACK = 6000;

  private static final String TOO_MANY = "(too many names to keep)";

  /** Where most of a gap went, and the origin of the work that ended it. */
  record Idleness(IdleStack chief, Origin endedBy) {}

  /** The origin is null where it was not kept, and the device is -1 where there is none. */
  record Key(
      Jvm jvm,
      LaneKind lane,
      Category category,
      String name,
      @Nullable Origin origin,
      int device,
      @Nullable Idleness idleness) {}

  /**
   * The process is an index into the page's list, and the stack is a node of {@link Stacks}.
   *
   * @param caller of a sample or a gap, the line at which the time went
   * @param activity of a gap, what most of it went on
   * @param waitingFor of a gap, the line whose work ended it
   */
  record Label(
      String name,
      LaneKind lane,
      Category category,
      int process,
      @Nullable Integer device,
      @Nullable Integer stack,
      @Nullable String caller,
      @Nullable String capturedAt,
      @Nullable String activity,
      @Nullable String waitingFor,
      long count,
      long totalNs) {}

  static final class Entry {
    final Key key;
    final int index;
    private long count;
    private long totalNs;
    private long nextPinned = 1;
    private @Nullable Slice longest;

    private Entry(Key key, int index) {
      this.key = key;
      this.index = index;
    }

    /** Pins the longest record, and the 1st, 16th, 256th and so on, which reach past start-up. */
    void count(Slice slice) {
      totalNs += slice.totalNs;
      if (++count == nextPinned) {
        nextPinned *= 16;
        slice.pins++;
      }
      if (longest == null || slice.longestNs > longest.longestNs) {
        if (longest != null) {
          longest.pins--;
        }
        longest = slice;
        slice.pins++;
      }
    }
  }

  private final Map<Key, Entry> entries = new LinkedHashMap<>();
  private final int[] sizes = new int[LaneKind.values().length];
  private boolean full;

  Entry of(Key key) {
    Entry known = entries.get(key);
    if (known != null) {
      return known;
    }
    int size = sizes[key.lane.ordinal()];
    full |= size >= MAX_WITH_STACK;
    String name = size < 2 * MAX_WITH_STACK ? key.name : TOO_MANY;
    return entries.computeIfAbsent(
        size < MAX_WITH_STACK
            ? key
            : new Key(key.jvm, key.lane, key.category, name, null, key.device, null),
        kept -> {
          sizes[key.lane.ordinal()]++;
          return new Entry(kept, entries.size());
        });
  }

  /** Whether some records lost their stack, or even their name. */
  boolean isFull() {
    return full;
  }

  List<Label> list(List<Jvm> jvms, KernelLabels kernels, Stacks stacks) {
    return entries.values().stream().map(entry -> label(entry, jvms, kernels, stacks)).toList();
  }

  private static Label label(Entry entry, List<Jvm> jvms, KernelLabels kernels, Stacks stacks) {
    Key key = entry.key;
    Attribution attribution = key.jvm.attribution();
    Origin origin = key.origin;
    List<String> stack = origin == null ? List.of() : attribution.stack(origin);
    String caller = callerOf(key, stack);
    return new Label(
        Page.name(kernels.of(key.name)),
        key.lane,
        key.category,
        jvms.indexOf(key.jvm),
        key.device < 0 ? null : key.device,
        stacks.node(stack),
        caller == null ? null : Page.name(caller),
        origin == null || origin.capturePath() == null
            ? null
            : Page.name(attribution.caller(origin)),
        key.idleness == null ? null : Page.name(key.idleness.chief.activity()),
        key.idleness == null ? null : Page.name(attribution.lineToFix(key.idleness.endedBy)),
        entry.count,
        entry.totalNs);
  }

  private static @Nullable String callerOf(Key key, List<String> stack) {
    if (key.origin == null) {
      return null;
    }
    if (key.idleness != null) {
      return key.idleness.chief.line(key.jvm);
    }
    if (key.lane == LaneKind.SAMPLES) {
      return IdleStack.sampledLine(key.jvm, key.origin, key.name);
    }
    return key.category == Category.METHOD
        ? callerOfMethod(key.name, stack)
        : key.jvm.attribution().launcher(key.origin);
  }

  /** A method's own path runs through it, so its caller is the frame before it. */
  private static @Nullable String callerOfMethod(String method, List<String> stack) {
    for (int i = stack.size() - 1; i > 0; i--) {
      if (stack.get(i).equals(method) || stack.get(i).startsWith(method + ":")) {
        return stack.get(i - 1);
      }
    }
    return null;
  }
}
