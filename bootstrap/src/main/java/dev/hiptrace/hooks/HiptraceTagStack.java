package dev.hiptrace.hooks;

import static dev.hiptrace.hooks.HiptraceTag.CONTEXT;
import static dev.hiptrace.hooks.HiptraceTag.ID;
import static dev.hiptrace.hooks.HiptraceTag.IDS_LEFT_OUT;
import static dev.hiptrace.hooks.HiptraceTag.TASK;
import static dev.hiptrace.hooks.HiptraceTag.TELEMETRY;

import dev.hiptrace.hooks.HiptraceTags.Pair;
import org.jspecify.annotations.Nullable;

/**
 * The contexts, ids and tasks that are open on one thread. Tags of different kinds may close in any
 * order, but nothing below the innermost task can be closed.
 */
final class HiptraceTagStack {
  /** Of each kind, in one task. */
  private static final int MAX_DEPTH = 64;

  private static final int MAX_STRING_CHARS = 256;

  /** For all keys and values together. The probe's {@code MAX_CONTEXT_CHARS} is twice this. */
  private static final int MAX_CONTEXT_CHARS = 1024;

  /** A task that hands itself on for ever must not keep all its forebears' tags alive. */
  private static final int MAX_GENERATIONS = 16;

  private static final int RECENT_SLOTS = 1 << 12;

  private static final ThreadLocal<@Nullable HiptraceTagStack> STACKS = new ThreadLocal<>();

  /** By thread id, as {@link HiptraceHooks} keeps chains. */
  private static final @Nullable HiptraceTagStack[] RECENT = new HiptraceTagStack[RECENT_SLOTS];

  /** It runs virtual threads, each of which has a stack of its own. */
  final boolean isCarrier =
      Thread.currentThread().getClass().getName().equals("jdk.internal.misc.CarrierThread");

  /** The next fork-join task is not from a queue, but is called like a method. */
  boolean isInvoking;

  /** It is a pool's worker, and gets its tasks from the changed code. */
  boolean hasBegunPooled;

  private final long threadId;
  private final HiptraceTagWords words = new HiptraceTagWords();
  private @Nullable HiptraceTag top;

  private HiptraceTagStack(long threadId) {
    this.threadId = threadId;
  }

  static HiptraceTagStack current() {
    long id = HiptraceHooks.threadId();
    HiptraceTagStack stack = RECENT[(int) id & (RECENT_SLOTS - 1)];
    return stack != null && stack.threadId == id ? stack : find(id);
  }

  private static HiptraceTagStack find(long threadId) {
    HiptraceTagStack stack = STACKS.get();
    if (stack == null) {
      stack = new HiptraceTagStack(threadId);
      STACKS.set(stack);
    }
    if (stack.threadId != 0) {
      RECENT[(int) threadId & (RECENT_SLOTS - 1)] = stack;
    }
    return stack;
  }

  /** Returns null for a context that is left out. */
  @Nullable HiptraceTag openContext(@Nullable String key, @Nullable String value) {
    return open(new HiptraceTag(CONTEXT, cut(key), cut(value), 0));
  }

  void closeContext(Object token) {
    HiptraceTag tag = innermost(CONTEXT, top);
    while (tag != null && tag != token) {
      tag = innermost(CONTEXT, tag.outer);
    }
    if (tag != null) {
      closeAbove(tag, CONTEXT);
      close(tag);
    }
  }

  void pushId(long id) {
    if (count(ID) < MAX_DEPTH) {
      open(new HiptraceTag(ID, "", "", id));
      return;
    }
    HiptraceHooks.count(HiptraceHooks.ID_LEFT_OUT);
    HiptraceTag leftOut = innermost(IDS_LEFT_OUT, top);
    if (leftOut == null) {
      open(new HiptraceTag(IDS_LEFT_OUT, "", "", 1));
    } else {
      leftOut.number++;
    }
  }

  void popId() {
    HiptraceTag leftOut = innermost(IDS_LEFT_OUT, top);
    HiptraceTag tag = leftOut != null ? leftOut : innermost(ID, top);
    if (tag == null) {
      HiptraceHooks.count(HiptraceHooks.UNBALANCED_POP);
    } else if (leftOut == null || --leftOut.number == 0) {
      close(tag);
    }
  }

  /** OpenTelemetry says only which span is current now, not whether it is a new or an outer one. */
  void setSpan(@Nullable String traceId, @Nullable String spanId) {
    HiptraceTag same = innermost(TELEMETRY, top);
    while (same != null && !(same.value.equals(spanId) && same.key.equals(traceId))) {
      same = innermost(TELEMETRY, same.outer);
    }
    boolean isNone = traceId == null || spanId == null;
    if (same != null || isNone || count(TELEMETRY) == MAX_DEPTH) {
      closeAbove(same, TELEMETRY);
    }
    if (same == null && !isNone) {
      open(new HiptraceTag(TELEMETRY, cut(traceId), cut(spanId), 0));
    }
  }

  /** Returns what a task that is submitted now is to run with. */
  HiptraceTags handOver() {
    HiptraceTags tags = tags();
    if (tags.isEmpty()) {
      return HiptraceTags.NONE;
    }
    for (HiptraceTag tag = top; tag != null && !tag.isHandedOver; tag = tag.outer) {
      tag.isHandedOver = true;
    }
    return tags;
  }

  /** {@link #endTask} must follow. */
  void beginTask(HiptraceTags handed) {
    if (top == null && handed.isEmpty()) {
      return;
    }
    HiptraceTag task = new HiptraceTag(TASK, "", "", 0);
    task.generation = handed.source == null ? 0 : (handed.source.generation + 1) % MAX_GENERATIONS;
    task.tags =
        handed.source != null && task.generation == 0
            ? new HiptraceTags(handed.pairs, handed.hasId, handed.id, null)
            : handed;
    task.outer = top;
    push(task);
  }

  /** Also closes what the task has left open. */
  void endTask() {
    for (HiptraceTag tag = top; tag != null; tag = top) {
      close(tag);
      if (tag.kind == TASK) {
        tag.outer = null;
        return;
      }
    }
  }

  HiptraceTags tags() {
    return top == null ? HiptraceTags.NONE : top.tags;
  }

  private static String cut(@Nullable String text) {
    if (text == null || text.length() <= MAX_STRING_CHARS) {
      return text == null ? "" : text;
    }
    HiptraceHooks.count(HiptraceHooks.CONTEXT_CUT);
    boolean splitsPair = Character.isHighSurrogate(text.charAt(MAX_STRING_CHARS - 1));
    return text.substring(0, splitsPair ? MAX_STRING_CHARS - 1 : MAX_STRING_CHARS);
  }

  private @Nullable HiptraceTag open(HiptraceTag tag) {
    tag.placeOn(top);
    boolean addsText = tag.kind == CONTEXT || tag.kind == TELEMETRY;
    if (addsText
        && (Pair.chars(tag.tags.pairs) > MAX_CONTEXT_CHARS || count(tag.kind) == MAX_DEPTH)) {
      HiptraceHooks.count(HiptraceHooks.CONTEXT_LEFT_OUT);
      return null;
    }
    push(tag);
    return tag;
  }

  private void push(HiptraceTag tag) {
    top = tag;
    words.show(tag.tags);
    HiptraceSpans.begin(tag, words);
  }

  private void close(HiptraceTag tag) {
    top = without(top, tag);
    try {
      HiptraceSpans.end(tag, words);
    } finally {
      words.show(tags());
    }
  }

  private static @Nullable HiptraceTag without(@Nullable HiptraceTag stack, HiptraceTag closed) {
    if (stack == null || stack == closed) {
      return closed.outer;
    }
    stack.placeOn(without(stack.outer, closed));
    return stack;
  }

  /** Closes the tags of a kind that lie above one, or else all that this task has. */
  private void closeAbove(@Nullable HiptraceTag kept, int kind) {
    for (HiptraceTag tag; (tag = innermost(kind, top)) != null && tag != kept; ) {
      close(tag);
    }
  }

  private static @Nullable HiptraceTag innermost(int kind, @Nullable HiptraceTag from) {
    for (HiptraceTag tag = from; tag != null && tag.kind != TASK; tag = tag.outer) {
      if (tag.kind == kind) {
        return tag;
      }
    }
    return null;
  }

  private int count(int kind) {
    int count = 0;
    for (HiptraceTag tag = top; tag != null && tag.kind != TASK; tag = tag.outer) {
      count += tag.kind == kind ? 1 : 0;
    }
    return count;
  }
}
