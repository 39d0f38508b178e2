package dev.hiptrace.trace;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses contexts. It remembers recent ones, so that a call and its ops mostly share one map. */
final class Contexts {
  private static final int SLOTS = 256;

  private record Parsed(String text, Map<String, String> pairs) {}

  private final @Nullable Parsed[] recent = new Parsed[SLOTS];

  /** The text has a zero after each key and each value. */
  Map<String, String> parse(String text) {
    int slot = text.hashCode() & (SLOTS - 1);
    Parsed known = recent[slot];
    if (known != null && known.text.equals(text)) {
      return known.pairs;
    }
    String[] words = text.split("\0", -1);
    Map<String, String> pairs = new LinkedHashMap<>();
    for (int i = 0; i + 1 < words.length; i += 2) {
      pairs.put(words[i], words[i + 1]);
    }
    Parsed parsed = new Parsed(text, Collections.unmodifiableMap(pairs));
    recent[slot] = parsed;
    return parsed.pairs;
  }
}
