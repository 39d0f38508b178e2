package dev.hiptrace.hooks;

import dev.hiptrace.hooks.HiptraceTags.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Shows a thread's tags to the probe, in its structure {@code Tags}. Plain stores cost a fraction
 * of a JNI call, and the probe makes nothing of them until a record needs it.
 */
final class HiptraceTagWords {
  /** From the thread's chain. The version is odd while the rest is being written. */
  private static final int VERSION = 16;

  private static final int CONTEXT_CHARS = 24;
  private static final int EXTERNAL_ID = 32;
  private static final int HAS_EXTERNAL_ID = 40;
  private static final int LAST_USE_NS = 48;

  private static final int FIRST_CAPACITY_CHARS = 64;
  private static final char REPLACEMENT = 0xfffd;

  private static final JdkUnsafe MEMORY = JdkUnsafe.getUnsafe();

  private long words;
  private long text;
  private int capacityChars;
  private HiptraceTags shown = HiptraceTags.NONE;

  /** What the text holds, which may be more than is shown. */
  private @Nullable Pair written;

  void show(HiptraceTags tags) {
    if (tags == shown) {
      return;
    }
    if (words == 0) {
      words = HiptraceHooks.chain().address;
    }
    int chars = Pair.chars(tags.pairs);
    boolean fits = chars <= capacityChars || grow(chars);
    long version = MEMORY.getLong(null, words + VERSION) | 1;
    MEMORY.putLong(null, words + VERSION, version);
    MEMORY.storeFence();
    if (fits) {
      write(tags.pairs);
    }
    MEMORY.putLong(null, words + CONTEXT_CHARS, fits ? chars : 0);
    MEMORY.putLong(null, words + EXTERNAL_ID, tags.id);
    MEMORY.putLong(null, words + HAS_EXTERNAL_ID, tags.hasId ? 1 : 0);
    MEMORY.storeFence();
    MEMORY.putLong(null, words + VERSION, version + 1);
    shown = tags;
  }

  /** Changes whenever a record takes the thread's tags. */
  long lastUse() {
    return words == 0 ? 0 : MEMORY.getLong(null, words + LAST_USE_NS);
  }

  private boolean grow(int chars) {
    int capacity = Math.max(FIRST_CAPACITY_CHARS, 2 * Integer.highestOneBit(chars - 1));
    long larger = HiptraceHooks.reserveContext(capacity);
    if (larger != 0) {
      text = larger;
      capacityChars = capacity;
    }
    return larger != 0;
  }

  private void write(@Nullable Pair pairs) {
    if (pairs == null || isWritten(pairs)) {
      return;
    }
    write(pairs.outer);
    written = pairs.outer;
    put(pairs.value, put(pairs.key, text + (long) Character.BYTES * Pair.chars(pairs.outer)));
    written = pairs;
  }

  private boolean isWritten(Pair pairs) {
    Pair held = written;
    while (held != null && held.endChars > pairs.endChars) {
      held = held.outer;
    }
    return held == pairs;
  }

  /** Ends the string with a zero, and returns the address after that. */
  private static long put(String string, long address) {
    int length = string.length();
    for (int i = 0; i < length; i++) {
      char next = string.charAt(i);
      MEMORY.putChar(null, address + (long) Character.BYTES * i, next == 0 ? REPLACEMENT : next);
    }
    long end = address + (long) Character.BYTES * length;
    MEMORY.putChar(null, end, (char) 0);
    return end + Character.BYTES;
  }
}
