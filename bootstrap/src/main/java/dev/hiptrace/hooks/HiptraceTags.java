package dev.hiptrace.hooks;

import org.jspecify.annotations.Nullable;

/** The context and the external id that a thread has at one moment. This is what a task takes. */
final class HiptraceTags {
  static final HiptraceTags NONE = new HiptraceTags(null, false, 0, null);

  /** A list of keys and values, in which no key comes twice. */
  static final class Pair {
    final @Nullable Pair outer;
    final String key;
    final String value;

    /** The length of the list as text, with a separator after each key and each value. */
    final int endChars;

    Pair(@Nullable Pair outer, String key, String value) {
      this.outer = outer;
      this.key = key;
      this.value = value;
      endChars = chars(outer) + key.length() + value.length() + 2;
    }

    static int chars(@Nullable Pair pairs) {
      return pairs == null ? 0 : pairs.endChars;
    }

    static Pair with(@Nullable Pair pairs, String key, String value) {
      return new Pair(without(pairs, key), key, value);
    }

    private static @Nullable Pair without(@Nullable Pair pairs, String key) {
      if (pairs == null) {
        return null;
      }
      if (pairs.key.equals(key)) {
        return pairs.outer;
      }
      Pair outer = without(pairs.outer, key);
      return outer == pairs.outer ? pairs : new Pair(outer, pairs.key, pairs.value);
    }
  }

  final @Nullable Pair pairs;
  final boolean hasId;
  final long id;

  /** The innermost tag that went into these. */
  final @Nullable HiptraceTag source;

  HiptraceTags(@Nullable Pair pairs, boolean hasId, long id, @Nullable HiptraceTag source) {
    this.pairs = pairs;
    this.hasId = hasId;
    this.id = id;
    this.source = source;
  }

  boolean isEmpty() {
    return pairs == null && !hasId;
  }
}
