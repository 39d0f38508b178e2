package dev.hiptrace.hooks;

import dev.hiptrace.hooks.HiptraceTag.Ending;
import org.jspecify.annotations.Nullable;

/**
 * Records how long a tag was open, if some record has it. A request that never comes near a GPU
 * thus costs no record, while one that does is timed from its start, on whichever thread that was.
 */
final class HiptraceSpans {
  /** A pool may run millions of shorter tasks for one request. */
  private static final long SHORTEST_IDLE_TASK_NS = 100_000;

  private HiptraceSpans() {}

  /** The tag must be shown. */
  static void begin(HiptraceTag tag, HiptraceTagWords words) {
    if (!tag.tags.isEmpty()) {
      tag.lastUseAtBegin = words.lastUse();
      tag.beginNs = System.nanoTime();
    }
  }

  /** It may leave other tags shown. */
  static void end(HiptraceTag tag, HiptraceTagWords words) {
    if (tag.beginNs == 0) {
      return;
    }
    boolean isUsedHere = words.lastUse() != tag.lastUseAtBegin;
    if (tag.kind == HiptraceTag.TASK) {
      endTask(tag, words, isUsedHere);
    } else if (tag.isHandedOver ? settle(tag, isUsedHere) : isUsedHere) {
      record(tag, words);
    }
  }

  private static void endTask(HiptraceTag task, HiptraceTagWords words, boolean isUsedHere) {
    HiptraceTag origin = task.parent();
    if (isUsedHere) {
      record(task, words);
      markUsed(origin, words);
    } else if (origin != null
        && origin.isUsed
        && System.nanoTime() - task.beginNs >= SHORTEST_IDLE_TASK_NS) {
      record(task, words);
    }
  }

  /** Returns whether the tag is used. If not, the first task that uses it records its span. */
  private static boolean settle(HiptraceTag tag, boolean isUsedHere) {
    synchronized (tag) {
      tag.isUsed |= isUsedHere;
      tag.ending = tag.isUsed ? null : new Ending();
      return tag.isUsed;
    }
  }

  private static void markUsed(@Nullable HiptraceTag innermost, HiptraceTagWords words) {
    for (HiptraceTag tag = innermost; tag != null && !tag.isUsed; tag = tag.parent()) {
      Ending ending;
      synchronized (tag) {
        tag.isUsed = true;
        ending = tag.ending;
        tag.ending = null;
      }
      if (ending != null) {
        words.show(tag.tags);
        HiptraceHooks.recordEarlierSpan(
            tag.beginNs, ending.endNs, ending.threadId, ending.threadName, ending.isVirtual);
      }
    }
  }

  private static void record(HiptraceTag tag, HiptraceTagWords words) {
    words.show(tag.tags);
    HiptraceHooks.recordSpan(tag.beginNs, tag.kind == HiptraceTag.TASK);
  }
}
