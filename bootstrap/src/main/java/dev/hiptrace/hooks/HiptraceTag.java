package dev.hiptrace.hooks;

import dev.hiptrace.hooks.HiptraceTags.Pair;
import org.jspecify.annotations.Nullable;

/** One entry of a {@link HiptraceTagStack}. */
final class HiptraceTag {
  // Not an enum, which would be one more class to define.
  static final int CONTEXT = 0;
  static final int ID = 1;

  /** Stands for all the ids that are pushed past the limit, and hides the ones below. */
  static final int IDS_LEFT_OUT = 2;

  /** OpenTelemetry's: the key is the trace's id, and the value is the span's. */
  static final int TELEMETRY = 3;

  /** A task's start. It has the tags that the task was handed, and hides the thread's own. */
  static final int TASK = 4;

  /** Where and when a tag was closed. */
  static final class Ending {
    final long endNs = System.nanoTime();
    final long threadId = HiptraceHooks.threadId();
    final String threadName = Thread.currentThread().getName();
    final boolean isVirtual = Thread.currentThread().getClass().getName().endsWith("VirtualThread");
  }

  final int kind;
  final String key;
  final String value;

  /** The id, or the number of ids that were left out. */
  long number;

  @Nullable HiptraceTag outer;

  /** What the thread has while this is its innermost tag. */
  HiptraceTags tags = HiptraceTags.NONE;

  /** How many hand-overs lead from the first tag to this one. */
  int generation;

  /** By {@link System#nanoTime}. */
  long beginNs;

  long lastUseAtBegin;
  boolean isHandedOver;

  /** A record has this tag. Other threads set it, under this object's lock. */
  boolean isUsed;

  /** Kept while a task may yet use a tag that was closed unused. */
  @Nullable Ending ending;

  HiptraceTag(int kind, String key, String value, long number) {
    this.kind = kind;
    this.key = key;
    this.value = value;
    this.number = number;
  }

  /** Not for a task, whose tags do not depend on what is below it. */
  void placeOn(@Nullable HiptraceTag newOuter) {
    outer = newOuter;
    generation = newOuter == null ? 0 : newOuter.generation;
    HiptraceTags below = newOuter == null ? HiptraceTags.NONE : newOuter.tags;
    if (kind == ID || kind == IDS_LEFT_OUT) {
      tags = new HiptraceTags(below.pairs, kind == ID, kind == ID ? number : 0, this);
      return;
    }
    Pair pairs =
        kind == CONTEXT
            ? Pair.with(below.pairs, key, value)
            : Pair.with(Pair.with(below.pairs, "trace_id", key), "span_id", value);
    tags = new HiptraceTags(pairs, below.hasId, below.id, this);
  }

  /** The next tag that went into {@link #tags}, on whatever thread it was opened. */
  @Nullable HiptraceTag parent() {
    return kind == TASK ? tags.source : outer;
  }
}
