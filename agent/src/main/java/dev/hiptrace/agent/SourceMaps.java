package dev.hiptrace.agent;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.hooks.HiptraceHooks;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds the maps of inlined lines until there is a probe to give them to, and limits their size.
 */
final class SourceMaps {
  private static final int MAX_CHARS = 16 << 20;

  private final Notices notices;
  private @Nullable Map<String, String> waiting = new HashMap<>();
  private int chars;

  SourceMaps(Notices notices) {
    this.notices = notices;
  }

  synchronized void add(String className, String map) {
    if (className.length() + map.length() > MAX_CHARS - chars) {
      notices.add(
          "the table of Kotlin's and Scala's inlined lines is full; later classes keep the compiler's own numbers");
      return;
    }
    chars += className.length() + map.length();
    if (waiting == null) {
      HiptraceHooks.mapInlinedLines(className, map);
    } else {
      waiting.put(className, map);
    }
  }

  synchronized void probeIsLoaded() {
    for (Map.Entry<String, String> map : requireNonNull(waiting).entrySet()) {
      HiptraceHooks.mapInlinedLines(map.getKey(), map.getValue());
    }
    waiting = null;
  }
}
